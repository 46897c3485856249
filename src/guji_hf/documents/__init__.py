"""Users' files, one module for each format."""
