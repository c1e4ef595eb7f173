"""Read, split and search sources."""
