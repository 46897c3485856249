"""CSV, TSV and JSONL tables."""
