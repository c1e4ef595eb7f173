"""An acceptance test in words."""

import re

from engine.kinds.prd.record import Acceptance
from engine.render.labels import Labels
from engine.safe import one_line


def acceptance_steps(test: Acceptance, t: Labels) -> list[tuple[str, str]]:
    """Each step's word and text, fit to be joined into one sentence."""
    steps = []
    for name, text in test:
        said = re.sub(rf"^{name}\b[:,]?\s+", "", one_line(text), flags=re.IGNORECASE)
        steps.append((t(name), said if name == "then" else said.rstrip(".。,，")))
    return steps


def acceptance_sentence(test: Acceptance, t: Labels) -> str:
    return t.comma.join(f"{word} {text}" for word, text in acceptance_steps(test, t))
