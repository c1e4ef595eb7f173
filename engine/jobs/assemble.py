"""Fold a run's trace into its result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.checks.arithmetic import wrong_sums
from engine.checks.figures import KnownFigures
from engine.evidence.library import Library
from engine.kinds.base import Kind
from engine.kinds.parts import inherited
from engine.kinds.result import Result
from engine.language import translate
from engine.records.base import LEVELS, Notice
from engine.records.entries import Notices
from engine.records.events import Event, Started, Stopped
from engine.records.evidence import BRIEF_SOURCE, Coverage, in_source_order
from engine.records.inputs import Inputs
from engine.records.objection import Objection, ReviewerScore
from engine.records.precedent import Precedent, Precedents
from engine.records.result import Product, UnsourcedFigure
from engine.records.transcript import State, fold, strings_in, text_of
from engine.records.usage import Usage
from engine.runs.changes import changes_between
from engine.runs.timing import wall_seconds
from engine.runs.trace import calls_in, turns_in

_MOST_LEAST_CERTAIN = 8


def assemble(kind: Kind, library: Library, events: Sequence[Event], notices: Iterable[Notice] = ()) -> Result:
    inputs, state = kind.inputs, fold(turns_in(events))
    last = events[-1].content if events else None
    stopped = last if isinstance(last, Stopped) else _cut_short(inputs)
    starts = [event.content for event in events if isinstance(event.content, Started)]
    objections = kind.objections(state)
    coverage = _coverage(inputs, state, library)
    draft, product = kind.readable(state.elements), kind.product(state)
    texts = {element.id: element.text() for element in draft.values()} | kind.claims(state)
    warned = [
        *notices,
        *(state.latest(Notices) or Notices()).notices,
        *(Notice(code="source", text=text) for text in inputs.warnings),
        *(_evidence_notices(inputs, coverage) if stopped.status == "complete" else []),
        *(
            Notice(code="flagged", text=f"{e.id}: {e.flagged}", about=e.id)
            for e in state.elements.values()
            if e.flagged
        ),
        *(Notice(code="debate", text=text) for text in state.warnings),
        *kind.notices(state),
        *_wrong_sums(texts, objections, product, inputs.brief.lang),
    ]
    firsts = {notice.text: notice for notice in reversed(warned)}
    return Result(
        **inputs.model_dump(include={"run_id", "parent_run_id", "created_at", "kind", "mode", "brief"}),
        **stopped.model_dump(exclude={"type"}),
        **product,
        **kind.beside_product(state),
        models=starts[-1].models if starts else {},
        rounds=state.round,
        facts=in_source_order(state.facts.values()),
        objections=objections,
        reviewer_score=_score(objections),
        unsourced_figures=list(_unsourced(kind, state, texts)),
        precedents=_precedents(inputs, state),
        least_certain=_least_certain(state),
        changes=changes_between(kind.readable(before), draft) if (before := inherited(state)) else [],
        coverage=coverage,
        notices=[firsts[text] for text in dict.fromkeys(notice.text for notice in warned)],
        usage=Usage.of(calls_in(events), wall_seconds(events)),
    )


def _cut_short(inputs: Inputs) -> Stopped:
    error = translate(inputs.brief.lang, "The run has not finished.")
    return Stopped(status="incomplete", stop_reason="interrupted", error=error)


def _precedents(inputs: Inputs, state: State) -> list[Precedent]:
    related = (state.latest(Precedents) or Precedents()).precedents
    if not inputs.reopens:
        return related
    reason = translate(inputs.brief.lang, "This run reopens its decision.")
    return [Precedent(record=inputs.reopens, relation="supersedes", reason=reason), *related]


def _score(objections: Iterable[Objection]) -> ReviewerScore:
    count = Counter(objection.outcome for objection in objections if objection.raised_by == "reviewer")
    fixed, upheld, overruled = count["fixed"], count["upheld"], count["overruled"]
    return ReviewerScore(
        raised=count.total(),
        fixed=fixed,
        upheld=upheld,
        overruled=overruled,
        score=fixed + upheld - overruled,
    )


def _coverage(inputs: Inputs, state: State, library: Library) -> Coverage:
    own = {fact.id for fact in library.passages(BRIEF_SOURCE)}
    return Coverage(
        sources=sum(source.name != BRIEF_SOURCE for source in [*inputs.sources, *state.sources]),
        passages=len(library) - len(own),
        passages_read=sum(
            int(fact_id[1:]) <= len(library) for fact_id in (state.read | state.facts.keys()) - own
        ),
    )


def _evidence_notices(inputs: Inputs, coverage: Coverage) -> Iterator[Notice]:
    lang, unread = inputs.brief.lang, coverage.passages - coverage.passages_read
    if not coverage.sources and not inputs.documents:
        yield Notice(
            code="source", text=translate(lang, "No sources were given, so the brief is the only evidence.")
        )
    elif unread and not inputs.rules_only:
        text = translate(
            lang,
            "The sources were searched, not read whole: {unread:,} of {passages:,} passages went unread.",
            unread=unread,
            passages=coverage.passages,
        )
        yield Notice(code="unread", text=text)


def _wrong_sums(
    texts: dict[str, str], objections: Iterable[Objection], product: dict[str, Product], lang: str
) -> Iterator[Notice]:
    """Those that their authors did not mend. The product is read too, for texts that belong to no element."""
    said = {o.id: text_of([o.problem, o.suggestion, *(move.text for move in o.thread)]) for o in objections}
    rest = {name: text_of(value.model_dump()) for name, value in product.items()}
    seen = set()
    for where, text in [*texts.items(), *said.items(), *rest.items()]:
        for written in wrong_sums(text):
            if where not in rest or written not in seen:
                warning = translate(lang, "{where}: the sum “{sum}” is wrong.", where=where, sum=written)
                yield Notice(code="arithmetic", text=warning, about=where)
            seen.add(written)


def _unsourced(kind: Kind, state: State, texts: dict[str, str]) -> Iterator[UnsourcedFigure]:
    if not any(texts.values()):
        return
    sources = [source.text for source in [*kind.inputs.sources, *state.sources]]
    sources += [fact.quote for fact in state.facts.values() if fact.rows]
    known = KnownFigures([*sources, *strings_in(kind.inputs.brief.model_dump()), *kind.computed(state)])
    for where, text in texts.items():
        figures = known.claimed(text, state.elements.get(where))
        yield from (UnsourcedFigure(figure=figure, where=where) for figure in figures)


def _least_certain(state: State) -> list[str]:
    """Flagged parts and those of low certainty; failing both, uncited ones of medium certainty."""
    elements = list(state.elements.values())
    doubtful = [e.id for e in elements if e.flagged] + [e.id for e in elements if e.certainty == LEVELS[0]]
    unsupported = [e.id for e in elements if e.certainty == LEVELS[1] and not e.facts]
    return list(dict.fromkeys(doubtful or unsupported))[:_MOST_LEAST_CERTAIN]
