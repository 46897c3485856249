"""Wikitext, as Wikisource has it."""
