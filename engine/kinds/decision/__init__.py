"""Choosing between options."""
