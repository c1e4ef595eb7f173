"""The commands that `cli.py` loads: each parses, calls the engine and prints."""
