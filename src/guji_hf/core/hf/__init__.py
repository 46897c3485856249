"""The transformers classes. Nothing else in core imports torch."""
