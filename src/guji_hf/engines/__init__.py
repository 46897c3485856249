"""Engines turn token ids into token ids, scores and attention."""
