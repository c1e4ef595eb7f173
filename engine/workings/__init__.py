"""Figures that a model sets up and code computes. Nothing here calls a model or reads a file."""

from engine.workings.expression import WorkingError, parse
from engine.workings.prose import shown
from engine.workings.ranking import break_evens, figure_of, leader, recomputed

__all__ = ["WorkingError", "break_evens", "figure_of", "leader", "parse", "recomputed", "shown"]
