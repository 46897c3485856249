"""Markdown. Blocks are kept; emphasis, which a translation has no place for, is not."""
