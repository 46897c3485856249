"""What happens around the network: punctuation, genre, names, and the stages that answer before it."""
