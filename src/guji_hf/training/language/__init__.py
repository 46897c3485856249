"""The model that tells modern Chinese from classical."""
