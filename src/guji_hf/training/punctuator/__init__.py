"""Train the punctuator."""
