"""The steps that a small model takes in smaller tasks, by the kind's family and the step's action."""

from engine.debate.kind import Action
from engine.kinds.small import arguing, judging, notes

SMALL_ACTIONS: dict[tuple[str, str], Action] = {
    ("decision", "research"): notes.research,
    ("decision", "options"): arguing.list_options,
    ("decision", "draft"): arguing.draft,
    ("decision", "review"): arguing.review,
    ("decision", "answer"): arguing.answer,
    ("decision", "rule"): judging.rule,
    ("decision", "decide"): judging.decide,
    ("decision", "structure"): judging.structure,
}
