"""One training loop, one file per part, and the recipes."""
