"""All the code that travels to the Hub. Export flattens it, so imports are relative and file names unique."""
