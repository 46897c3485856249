"""The parallel corpus: sources, splits, cleaning, repair and augmentation."""
