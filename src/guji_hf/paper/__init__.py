"""The paper's experiments, run with the product's own code."""
