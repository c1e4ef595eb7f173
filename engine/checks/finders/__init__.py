"""One function for each kind of rule."""
