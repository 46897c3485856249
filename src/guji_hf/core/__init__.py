"""Text handling and the models. Flat, with relative imports only, so that it can travel to the Hub."""
