"""The layers, embeddings and stacks that the networks are built from."""
