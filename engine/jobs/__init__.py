"""From what a user asks for to a saved result."""
