"""Pure values, and the fold that turns a transcript into state."""
