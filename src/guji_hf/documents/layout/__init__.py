"""What a written book shows, and in what order, whatever its format."""
