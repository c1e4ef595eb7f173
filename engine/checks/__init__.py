"""Checklists, and the checks that need no model."""
