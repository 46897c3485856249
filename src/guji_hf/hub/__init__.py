"""Export, cards and upload."""
