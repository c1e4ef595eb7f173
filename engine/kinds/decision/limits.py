"""A need and its limit: a model selects the two, and code compares them and marks the must-have."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from engine.debate.replies import Reply
from engine.debate.subject import Content
from engine.evidence.library import Library
from engine.kinds.decision.sheet import Sheet
from engine.language import translate
from engine.quantities import find_quantities
from engine.records.transcript import Element, cited_in
from engine.workings.expression import WorkingError
from engine.workings.limits import Amount, Moment, comparable_in, margin

_SELECTED = ("need", "limit", "bound", "must")
_QUOTED = re.compile(r"(F\d+)\b[: ]*(.*)")


class Limit(Reply):
    need: str
    limit: str
    bound: Literal["at_most", "at_least"] = "at_most"
    must: str | None = None


def selectable(fact_ids: Iterable[str], library: Library, sheet: Sheet, most: int) -> list[str] | None:
    """The ids of the figures that can be compared; None if there are too many to list."""
    found = [name for name, working in sheet.named.items() if name != working.id]
    moments: list[str] = []
    for fact_id in fact_ids:
        for name, figure in comparable_in(library[fact_id]).items():
            (moments if isinstance(figure, Moment) else found).append(name)
        if len(found) > most:
            return None
    # One date has nothing to be set against, and a log's many would crowd out the amounts.
    return found + moments if 1 < len(moments) <= most else found


def compared(option: Element, sheet: Sheet, library: Library, lang: str) -> list[Content]:
    """The option's limits, each with what code makes of it. A pair that names no two figures is none."""
    limits = []
    for given in option.content.get("limits", []):
        selected = {name: given[name] for name in _SELECTED if given.get(name)}
        is_pair = given["need"] != given["limit"]
        if is_pair and any(
            sheet.knows(name.strip("{}")) or _QUOTED.match(name) for name in selected.values()
        ):
            try:
                limits.append(selected | _compare(selected, sheet, library, lang))
            except WorkingError as refusal:
                limits.append(selected | {"refused": str(refusal)})
    return limits


def marked(musts: list[Content], limits: list[Content]) -> list[Content]:
    """The marks, with each that a comparison of quoted figures decides."""

    def mark(written: Content) -> Content:
        tied = [each for each in limits if each.get("must") == written["must"] and each.get("facts")]
        broken = [each for each in tied if not each["holds"]]
        reason = " ".join(each["statement"] for each in broken or tied)
        by_code = {
            "status": "fail" if broken else "pass",
            "reason": reason,
            "facts": cited_in(broken or tied),
        }
        return written | by_code if tied else written

    return [mark(each) for each in musts]


def _compare(selected: Content, sheet: Sheet, library: Library, lang: str) -> Content:
    need, limit = (_amount(selected[side], sheet, library) for side in ("need", "limit"))
    excess, texts = margin(need, limit), {"need": need.text, "limit": limit.text}
    at_least = selected.get("bound") == "at_least"
    holds = excess >= 0 if at_least else excess <= 0
    if isinstance(need, Moment) and at_least:
        met = translate(lang, "{need} is no earlier than {limit}.", **texts)
        missed = translate(lang, "{need} is earlier than {limit}.", **texts)
    elif isinstance(need, Moment):
        met = translate(lang, "{need} is no later than {limit}.", **texts)
        missed = translate(lang, "{need} is later than {limit}.", **texts)
    elif at_least:
        met = translate(lang, "{need} reaches the minimum of {limit}.", **texts)
        missed = translate(lang, "{need} is below the minimum of {limit}.", **texts)
    else:
        met = translate(lang, "{need} is within the limit of {limit}.", **texts)
        missed = translate(lang, "{need} is over the limit of {limit}.", **texts)
    workings = [side.working for side in (need, limit) if side.working]
    behind = [fact for key in sheet.behind(workings) for fact in sheet.workings[key].facts]
    facts = list(dict.fromkeys([*(side.fact for side in (need, limit) if side.fact), *behind]))
    return {"statement": met if holds else missed, "holds": holds, "facts": facts, "workings": workings}


def _amount(name: str, sheet: Sheet, library: Library) -> Amount | Moment:
    if working := sheet.named.get(name.strip("{}")):
        return Amount.of(working)
    quoted = _QUOTED.match(name)
    if not quoted or quoted[1] not in library:
        raise WorkingError(
            f"'{name}' is neither a working that could be computed, nor a figure such as 'F7: 4 weeks'"
        )
    figures = comparable_in(library[quoted[1]])
    # A model that types a figure may leave out its unit, or word it otherwise.
    for alike in (
        [each for key, each in figures.items() if key == name],
        [each for each in figures.values() if each.text.startswith(f"{quoted[2]} ")],
        [each for each in figures.values() if not quoted[2] or _is_amount(each, quoted[2])],
    ):
        if len(alike) == 1:
            return alike[0]
    raise WorkingError(f"'{name}' is not one of that fact's figures: {'; '.join(figures) or 'it has none'}")


def _is_amount(figure: Amount | Moment, typed: str) -> bool:
    def number(text: str) -> list[Decimal]:
        return [each.value for each in sorted(find_quantities(text), key=lambda each: each.spelled)[:1]]

    return isinstance(figure, Amount) and number(figure.text) == number(typed)
