"""Scoring, tuning and comparisons."""
