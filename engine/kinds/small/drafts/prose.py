"""How a small model is held to whole sentences that keep to their material."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from engine.checks.figures import KnownFigures
from engine.checks.rules import check_text
from engine.debate.desk import Desk
from engine.debate.gates import near_identical
from engine.debate.schema import Reply, Schema
from engine.kinds.small.arguing import writes_english
from engine.kinds.small.asking import ask, question
from engine.kinds.small.statements import stems
from engine.records.transcript import strings_in

Item = TypeVar("Item")
Test = Callable[[Reply], bool]

_WORDS = r"(?:[^._{}\n?]|\.[0-9]){4,200}"
# The grammar ends a sentence at any full stop, that of an abbreviation too.
_CUT_SHORT = re.compile(r"\b(?:Dr|Mrs?|Ms|St|vs|e|i|an?|the|and|or)\.$|\([^)]*$")
_SECOND_TRY_TEMPERATURE = 0.6
_EXAMPLE_WORDS = stems(
    "greenhouse grower valve watering seedling rainfall hose pump fertiliser dripmate tomato"
)


def opening(start: str) -> Schema:
    """One sentence that begins as given. The first words steer a small model more than any instruction."""
    return {"type": "string", "pattern": rf"^{start}{_WORDS}\.$"}


def query(start: str) -> Schema:
    """One question. It may hold no full stop, or a model that wants to state something counts "1.1.1" on."""
    return {"type": "string", "pattern": rf"^{start}[^._{{}}\n?]{{4,200}}\?$"}


CLAUSE = opening("")
NAME: Schema = {"type": "string", "pattern": "^[A-Z][A-Za-z0-9' /-]{2,200}$"}
_MOST_NAME_WORDS = 10


def is_name(text: str) -> bool:
    return len(text.split()) <= _MOST_NAME_WORDS


async def written(
    desk: Desk,
    role: str,
    task: str,
    schema: Schema,
    fit: Test | None = None,
    good: Test | None = None,
    /,
    **given: object,
) -> Reply | None:
    """A reply that is `fit`, and if one of two tries allows, `good` too.

    Told what was wrong, the model repeats itself, so the second try is a fresh sample.
    """
    if not writes_english(desk):
        return None

    def gate(reply: Reply) -> list[str]:
        if borrows(reply, given):
            return ["That is about the example."]
        if any(_CUT_SHORT.search(text) for text in strings_in(reply)):
            return ["A sentence breaks off."]
        return [] if fit is None or fit(reply) else ["It strays from its material, or repeats the draft."]

    request = replace(question(role, task, schema, gate=gate, **given), attempts=1)
    first = await ask(desk, request)
    if first and (good is None or good(first)):
        return first
    second = await ask(desk, replace(request, sample=1, temperature=_SECOND_TRY_TEMPERATURE))
    return second if second and (first is None or good is None or good(second)) else first


def borrows(reply: Reply, material: object) -> bool:
    """Whether a reply speaks of the examples' greenhouse, which a single word gives away."""
    return bool(stems(" ".join(strings_in(reply))) & _EXAMPLE_WORDS - stems(" ".join(strings_in(material))))


def share(text: str, of: str) -> float:
    """How much of the wording of `text` is found in `of`."""
    own = stems(text)
    return len(own & stems(of)) / len(own) if own else 0


def invents_figures(said: object, material: object) -> bool:
    return bool(KnownFigures(strings_in(material)).unsourced("\n".join(strings_in(said))))


def breaks_rules(desk: Desk, text: str) -> bool:
    return bool(check_text(desk.inputs.checklists, text, desk.inputs.brief.lang))


def repeats(text: str, earlier: Iterable[str]) -> bool:
    return any(
        near_identical(text, other) or min(share(text, other), share(other, text)) > 0.75 for other in earlier
    )


def distinct(items: Iterable[Item], text_of: Callable[[Item], str] = str) -> list[Item]:
    kept: list[Item] = []
    for item in items:
        kept += [] if repeats(text_of(item), map(text_of, kept)) else [item]
    return kept


def closest(text: str, items: Sequence[Item], text_of: Callable[[Item], str] = str) -> list[Item]:
    """The items that share wording with `text`, the closest first. Common words count little."""
    wanted = stems(text)
    shared = [wanted & stems(text_of(item)) for item in items]
    uses = Counter(word for words in shared for word in words)
    scores = [sum(1 / uses[word] for word in sorted(words)) for words in shared]
    return [items[index] for index in sorted(range(len(items)), key=lambda i: -scores[i]) if scores[index]]
