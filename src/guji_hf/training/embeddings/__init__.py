"""Train the vocabulary and its word vectors."""
