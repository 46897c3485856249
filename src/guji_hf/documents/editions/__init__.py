"""The scholarly editions of Kanripo and CBETA, which follow the pages and lines of a printed book."""
