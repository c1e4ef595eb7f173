"""A run's result as one page: the answer first, then everything that it rests on."""

import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from engine.records.base import LEVELS, Outcome, Risk
from engine.records.events import Event, Spoke
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.records.transcript import INHERIT, Element, State, fold
from engine.render import costing, phrases
from engine.render.html import diffs, quotes, timeline
from engine.render.html.prose import Prose
from engine.render.html.shell import render
from engine.render.layout.base import AnyLayout, Layout, Unfinished
from engine.render.markdown import write_markdown
from engine.render.narration import clock
from engine.render.outline import Block, Diagram, Heading, plain

_UNFOLDED_THREADS = 3


def write_html(
    layout: AnyLayout,
    inputs: Inputs,
    events: Sequence[Event],
    written_out: Callable[[dict[str, Element]], dict[str, Element]],
) -> str:
    result = layout.result
    state = fold(event.content.turn for event in events if isinstance(event.content, Spoke))
    unfinished = isinstance(layout, Unfinished)
    draft = written_out(state.elements) if unfinished else {}
    standing, threads = layout.urgent_first(), layout.threads()
    few = len(threads) <= _UNFOLDED_THREADS
    folders = _own_folders(layout)
    has_own_body = any((folder / "body.html").exists() for folder in folders)
    return render(
        "report.html",
        layout.t,
        ["report", "debate", "article"],
        folders,
        title=layout.title(),
        layout=layout,
        product=layout.product,
        result=result,
        unfinished=unfinished,
        prose=Prose(result, layout.t),
        contents=[],
        body_sections=() if has_own_body else _sections(layout),
        anchors={
            *(layout.parts if has_own_body else draft),
            *layout.workings,
            *(item.id for item in threads),
        },
        warnings=_warnings(layout),
        standing=standing,
        upheld=_upheld_by_target(result),
        outcomes=_outcomes(result),
        threads=threads,
        earlier=_settled_earlier(state, standing),
        costing=costing,
        unfolded={item.id for item in (threads if few else standing[:_UNFOLDED_THREADS])},
        figures=_places_by_figure(result),
        excerpts=quotes.excerpts(result.facts, [*inputs.sources, *inputs.documents, *state.sources]),
        source_names=[phrases.relative_path(name) for name in result.brief.sources],
        draft=list(draft.values()),
        steps=timeline.steps(events),
        levels=LEVELS,
        phrases=phrases,
        clock=clock,
        gravest_first=_gravest_first,
        field_diffs=diffs.field_diffs,
        flatten=diffs.flatten,
        **layout.template_values(inputs),
    )


def _own_folders(layout: AnyLayout) -> tuple[Path, ...]:
    classes = (cls for cls in type(layout).__mro__ if issubclass(cls, Layout))
    return tuple(dict.fromkeys(Path(inspect.getfile(cls)).with_name("html") for cls in classes))


def _sections(layout: AnyLayout) -> Iterator[tuple[str, str]]:
    """The layout's blocks under each of their main headings, as Markdown."""
    sections: list[tuple[str, list[Block]]] = [(layout.t(layout.result.kind).capitalize(), [])]
    for block in layout.body():
        if isinstance(block, Heading) and block.level <= 2:
            sections.append((plain(block.line), []))
        else:
            sections[-1][1].append(block.table if isinstance(block, Diagram) else block)
    return ((heading, write_markdown(blocks, front_matter=False)) for heading, blocks in sections if blocks)


def _warnings(layout: AnyLayout) -> list[str]:
    """A flag is left out only where the top of the page lists its part, as one to check first."""
    listed = () if layout.alternatives else layout.result.least_certain
    flags = [item.text for item in layout.notices if item.code == "flagged" and item.about not in listed]
    return [text for text in (*flags, *layout.other_warnings()) if text not in layout.flagged_sums()]


def _settled_earlier(state: State, standing: Sequence[Objection]) -> set[str]:
    """The objections that a parent run closed, that this one left alone, and that count against nothing."""
    inherited = {item.id for turn in state.turns if turn.action == INHERIT for item in turn.objections}
    moved = {move.objection for turn in state.turns if turn.action != INHERIT for move in turn.moves}
    return inherited - moved - {item.id for item in standing}


def _upheld_by_target(result: BaseResult) -> dict[str, list[Objection]]:
    upheld = defaultdict(list)
    for objection in result.objections:
        if objection.outcome == "upheld":
            upheld[objection.target].append(objection)
    return upheld


def _outcomes(result: BaseResult) -> list[tuple[str, int]]:
    counts = Counter(objection.outcome for objection in result.objections)
    return [(outcome, counts[outcome]) for outcome in get_args(Outcome) if counts[outcome]]


def _places_by_figure(result: BaseResult) -> dict[str, list[str]]:
    places = defaultdict(list)
    for item in result.unsourced_figures:
        places[item.figure].append(item.where)
    return places


def _gravest_first(risks: Sequence[Risk]) -> list[Risk]:
    return sorted(risks, key=lambda risk: -LEVELS.index(risk.likelihood) - LEVELS.index(risk.impact))
