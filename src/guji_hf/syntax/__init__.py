"""The treebank, and the weights of dependency relations."""
