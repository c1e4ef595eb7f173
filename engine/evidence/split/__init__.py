"""Cut a source into passages that make good quotes."""
