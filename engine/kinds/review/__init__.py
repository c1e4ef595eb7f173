"""Reviewing the user's own files."""
