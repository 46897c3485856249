"""Translations that are looked up: the anthology's, and the user's own."""
