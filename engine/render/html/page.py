"""A run's result as one page: the answer first, then everything that it rests on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from engine.kinds.result import Result
from engine.records.base import LEVELS, SEVERITIES, Outcome, Part, Record, Risk
from engine.records.events import Event, Spoke
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import fold
from engine.render import phrases
from engine.render.html import diffs, graph, margin, quotes, timeline
from engine.render.html.prose import Prose
from engine.render.html.shell import render
from engine.render.labels import Labels
from engine.render.narration import clock

_UNFOLDED_THREADS = 3
_GIST_FIELDS = ("option", "statement", "name", "heading", "question", "risk", "text", "description")


def to_html(result: Result, inputs: Inputs, events: Sequence[Event]) -> str:
    state = fold(event.content.turn for event in events if isinstance(event.content, Spoke))
    layout = _layout(result)
    draft = list(state.elements.values()) if layout == "unfinished" else []
    standing = _standing(result)
    parts = list(_parts(result))
    gists = {part.id: _gist(part) for part in parts}
    flags = {part.id: part.flagged for part in parts if part.flagged and part.id in result.least_certain}
    # A draft's opening lists these parts with their flags, so its warnings need not.
    listed = {f"{id_}: {flag}" for id_, flag in flags.items() if layout != "decision"}
    # With rules alone nobody answers a finding, and the margin has said all there is.
    threads = [] if result.review and result.review.rules_only else result.objections
    few = len(threads) <= _UNFOLDED_THREADS
    sheets = ["report", "debate", *([layout] if layout in ("prd", "document", "review") else [])]
    return render(
        "report.html",
        result.brief.lang,
        sheets,
        title=_title(result),
        layout=layout,
        result=result,
        t=Labels(result.brief.lang),
        prose=Prose(result),
        contents=[],
        anchors={*gists, *(item.id for item in threads), *(element.id for element in draft)},
        gists=gists,
        flags=flags,
        warnings=[warning for warning in result.warnings if warning not in listed],
        standing=standing,
        upheld=_upheld_by_target(result),
        outcomes=_outcomes(result),
        threads=threads,
        unfolded={item.id for item in (threads if few else standing[:_UNFOLDED_THREADS])},
        figures=_places_by_figure(result),
        excerpts=quotes.excerpts(result.facts, [*inputs.sources, *inputs.documents, *state.sources]),
        documents=[margin.annotate(document, result.objections) for document in inputs.documents],
        source_names=[phrases.relative_path(name) for name in result.brief.sources],
        draft=draft,
        steps=timeline.steps(events),
        levels=LEVELS,
        phrases=phrases,
        clock=clock,
        gravest_first=_gravest_first,
        field_diffs=diffs.field_diffs,
        flatten=diffs.flatten,
        highlighted=margin.highlighted,
        mentioned=phrases.mentioned,
        module_graph=graph.module_graph,
        name_lines=graph.name_lines,
    )


def _layout(result: Result) -> str:
    """The folder of templates that shows this result."""
    if result.kind == "review":
        return "review"
    bodies = {"decision": result.decision, "prd": result.prd, "document": result.document}
    return next((name for name, body in bodies.items() if body), "unfinished")


def _title(result: Result) -> str:
    if result.brief.files:
        return ", ".join(map(phrases.relative_path, result.brief.files))
    body = result.prd or result.document
    return body.title if body else phrases.subject(result)


def _parts(value: object) -> Iterator[Part]:
    if isinstance(value, Part):
        yield value
    if isinstance(value, Record):
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            yield from _parts(item)


def _gist(part: Part) -> str:
    """The words by which a reader knows a part, since its id says nothing."""
    return next((str(getattr(part, name)) for name in _GIST_FIELDS if hasattr(part, name)), "")


def _standing(result: Result) -> list[Objection]:
    """Most urgent first: in a review's own order, or else by severity."""
    rank = {fix: index for index, fix in enumerate(result.review.fixes if result.review else [])}
    return sorted(
        result.standing(), key=lambda item: (rank.get(item.id, len(rank)), SEVERITIES.index(item.severity))
    )


def _upheld_by_target(result: Result) -> dict[str, list[Objection]]:
    upheld = defaultdict(list)
    for objection in result.objections:
        if objection.outcome == "upheld":
            upheld[objection.target].append(objection)
    return upheld


def _outcomes(result: Result) -> list[tuple[str, int]]:
    counts = Counter(objection.outcome for objection in result.objections)
    return [(outcome, counts[outcome]) for outcome in get_args(Outcome) if counts[outcome]]


def _places_by_figure(result: Result) -> dict[str, list[str]]:
    places = defaultdict(list)
    for item in result.unsourced_figures:
        places[item.figure].append(item.where)
    return places


def _gravest_first(risks: Sequence[Risk]) -> list[Risk]:
    return sorted(risks, key=lambda risk: -LEVELS.index(risk.likelihood) - LEVELS.index(risk.impact))
