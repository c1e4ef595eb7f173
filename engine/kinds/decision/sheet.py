"""The workings of a draft: bound, computed in order, and kept current in the sentences that use them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any

from engine.debate.subject import Content, Draft
from engine.evidence.library import Library
from engine.language import translate
from engine.records.transcript import Element, cited_in
from engine.records.workings import Span, Working, WorkingInput
from engine.workings.compute import bound_input, worked_out
from engine.workings.expression import WorkingError, names_in, parse
from engine.workings.measures import measure_of
from engine.workings.prose import filled, rewritten

WORKING = "working"


class Sheet:
    """What the workings of a draft come to. Their inputs have been bound, so no source is needed."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._elements = {key: element for key, element in draft.items() if element.type == WORKING}
        self._ids = {e.content["name"]: key for key, e in reversed(self._elements.items())}
        self._ids |= {key: key for key in self._elements}
        self.workings: dict[str, Working] = {}
        """By id, each after those that it uses."""
        self.refusals: dict[str, str] = {}
        for key in self._in_order():
            try:
                self.workings[key] = self._computed(self._elements[key])
            except WorkingError as refusal:
                self.refusals[key] = str(refusal)

    @property
    def named(self) -> dict[str, Working]:
        """What a sentence or a limit may name: a working, or an interval, which no quote gives."""
        intervals = {
            each.name: working.model_copy(update={"value": each.value, "unit": each.unit})
            for working in self.workings.values()
            for each in working.inputs
            if each.interval
        }
        return intervals | self._by_name_and_id()

    def knows(self, name: str) -> bool:
        return name in self._ids or name in self.named

    def behind(self, ids: Iterable[str]) -> list[str]:
        """These workings, and all that they use."""
        found = list(dict.fromkeys(ids))
        for key in found:
            found += [used for used in self._uses(key) if used not in found]
        return found

    def filled(self, value: Any, lang: str) -> Any:
        """A JSON value with the placeholders in its texts replaced."""
        named, missing = self.named, translate(lang, "[not computed]")

        def fill(text: str) -> str:
            text = filled(text, named)
            return re.sub(r"\{(\w+)\}", lambda found: missing if self.knows(found[1]) else found[0], text)

        return rewritten(value, fill) if self._elements else value

    def _by_name_and_id(self) -> dict[str, Working]:
        return {name: self.workings[key] for name, key in self._ids.items() if key in self.workings}

    def _uses(self, key: str) -> list[str]:
        content = self._elements[key].content
        own = {each["name"] for each in content["inputs"]}
        with suppress(WorkingError):
            names = names_in(parse(content["expression"]))
            return [self._ids[name] for name in names if name in self._ids and name not in own]
        return []

    def _in_order(self) -> list[str]:
        graph = {key: self._uses(key) for key in self._elements}
        while True:
            try:
                TopologicalSorter(graph).prepare()
                break
            except CycleError as cycle:
                for key in cycle.args[1]:
                    self.refusals[key], graph[key] = "it depends on itself", []
        order: dict[str, None] = {}

        def visit(key: str) -> None:
            if key not in order:
                for used in graph[key]:
                    visit(used)
                order[key] = None

        for key in graph:
            visit(key)
        return [key for key in order if key not in self.refusals]

    def _computed(self, element: Element) -> Working:
        content = element.content
        if self._ids[content["name"]] != element.id:
            raise WorkingError(f"another working is named {content['name']}")
        if refused := next((each["refused"] for each in content["inputs"] if "refused" in each), None):
            raise WorkingError(refused)
        option_id, purpose = content.get("for_option"), content.get("purpose", "part")
        option = self._draft.get(option_id or "")
        draft = Working(
            id=element.id, option=option.content["option"] if option else option_id, value="",
            total=purpose if option_id and purpose != "part" else None,
            inputs=list(map(_as_input, content["inputs"])),
            **{name: content[name] for name in ("label", "expression", "unit")},
        )  # fmt: skip
        for other in (each for each in self.workings.values() if each.total and draft.total):
            if other.option == draft.option:
                raise WorkingError(
                    f"an option has one total, and {other.label} is this one's: mark the rest 'part'"
                )
            if (other.total, measure_of(other.unit)) != (draft.total, measure_of(draft.unit)):
                raise WorkingError(
                    f"totals must be comparable, and another is a {other.total} in '{other.unit}'"
                )
        return worked_out(draft, self._by_name_and_id())


def _as_input(bound: Content) -> WorkingInput:
    # In the draft an interval keeps its two ends as its value, so that its author can give it again.
    counted = {"value": bound["comes_to"], "interval": bound["value"]} if "comes_to" in bound else {}
    return WorkingInput(**bound | counted, fact=next(iter(bound["facts"]), None))


def is_blank(content: Mapping[str, Any]) -> bool:
    """Whether it has neither a number nor a formula, so that there is nothing to mend."""
    with suppress(WorkingError):
        return not parse(content["expression"])
    return not any(re.search(r"\d", each["value"]) for each in content["inputs"])


def computed(draft: Draft, library: Library, lang: str) -> dict[str, Element]:
    """The draft with each working's inputs bound, and its value or the reason why it has none."""
    result = dict(draft)
    names: dict[tuple[str, Span], str] = {}
    for element in (each for each in draft.values() if each.type == WORKING):
        inputs = [_bound(each, library, names) for each in element.content["inputs"]]
        content = {key: value for key, value in element.content.items() if key not in ("value", "refused")}
        result[element.id] = element.model_copy(update={"content": content | {"inputs": inputs}})
    sheet = Sheet(result)
    for key in [*sheet.workings, *sheet.refusals]:
        refusal, content = sheet.refusals.get(key), result[key].content
        update = {
            "content": content | ({"refused": refusal} if refusal else {"value": sheet.workings[key].value}),
            "facts": cited_in(content),
            "flagged": refusal and refused(content["label"], refusal, lang),
        }
        result[key] = result[key].model_copy(update=update)
    return result


def refused(label: str, reason: str, lang: str) -> str:
    return translate(lang, "Code refused the working “{label}”: {reason}.", label=label, reason=reason)


def _bound(given: Content, library: Library, names: dict[tuple[str, Span], str]) -> Content:
    """`names` gathers what each quoted figure is called: equal cells under two names are two figures."""
    written, ids = {name: given[name] for name in ("name", "value", "unit")}, given.get("facts", [])
    taken = [place for place, name in names.items() if name != given["name"]]
    fixed = {"fixed": True} if given.get("fixed") else {}
    try:
        if unknown := [key for key in ids if key not in library]:
            raise WorkingError(f"there is no fact {unknown[0]}")
        bound = bound_input(**written, facts=[library[key] for key in ids], taken=taken)
    except WorkingError as refusal:
        return written | fixed | {"facts": ids, "refused": str(refusal)}
    if bound.fact and bound.span:
        names.setdefault((bound.fact, bound.span), bound.name)
    holder_first = sorted(ids, key=lambda key: key != bound.fact)
    if bound.interval:
        return written | fixed | {"comes_to": bound.value, "facts": holder_first, "end_fact": bound.end_fact}
    return (
        written
        | fixed
        | {"value": bound.value, "facts": holder_first, "span": bound.span and list(bound.span)}
    )
