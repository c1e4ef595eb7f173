"""The steps that a small model takes in smaller tasks, by the kind's family and the step's action."""

from engine.debate.kind import Action

SMALL_ACTIONS: dict[tuple[str, str], Action] = {}
