"""Long jobs: a book or a folder of books, with progress that survives being stopped."""
