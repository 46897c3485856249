"""The one way from text to translation, and how a model's components are put together for it."""
