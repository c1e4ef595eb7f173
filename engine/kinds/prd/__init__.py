"""Writing a product requirements document."""
