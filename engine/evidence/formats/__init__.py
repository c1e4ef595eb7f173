"""Readers for formats that are not plain text. Each is imported when its format is met."""
