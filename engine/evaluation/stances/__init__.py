"""Measure a reviewer stance on labelled cases, and tune it."""
