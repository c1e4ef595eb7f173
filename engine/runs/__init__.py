"""A run on disk, and what can be read from its record."""
