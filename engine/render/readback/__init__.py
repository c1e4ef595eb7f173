"""Reads an export back, after a person has edited it."""
