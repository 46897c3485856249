"""Characters, scripts, figures, sentences and the vocabulary. No model."""
