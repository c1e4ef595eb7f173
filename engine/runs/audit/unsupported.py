"""Where was something unsupported added?"""

from collections.abc import Iterable, Iterator, Sequence

from engine.checks.figures import KnownFigures
from engine.records.base import CODE, PERSON
from engine.records.inputs import Inputs
from engine.records.transcript import INHERIT, State, Turn, fold, strings_in, text_of
from engine.runs.audit.turns import AuditFinding, TracedTurn, claims_in


def find_unsupported(
    inputs: Inputs, turns: Sequence[TracedTurn], computed: Iterable[str]
) -> list[AuditFinding]:
    """The first appearance of each unsourced figure, and where it is now."""
    final = fold(traced.turn for traced in turns)
    given = [source.text for source in [*inputs.sources, *inputs.documents, *final.sources]]
    given += strings_in(inputs.brief.model_dump(exclude={"sources", "files", "from_run"}))
    given += [str(weight) for weight in inputs.brief.criteria.values()]
    given += [text for traced in turns if traced.role == PERSON for _, text in _said(traced)]
    given += [*computed, *(fact.quote for fact in final.facts.values() if fact.rows)]
    known = KnownFigures(given)
    remaining = [(where, known.claimed(text, final.elements.get(where))) for where, text in _draft(final)]
    found: dict[str, AuditFinding] = {}
    for traced in turns:
        # What code says, it has counted or worked out.
        if traced.role == CODE and traced.turn.action != INHERIT:
            continue
        written = {element.id: element for element in traced.turn.elements}
        for where, text in _said(traced):
            for figure in known.claimed(text, written.get(where)):
                if figure not in found:
                    places = [place for place, figures in remaining if figure in figures]
                    found[figure] = traced.finding(
                        "unsourced_figure", figure, _story(traced, figure, where, places)
                    )
    return list(found.values())


def _story(traced: TracedTurn, figure: str, where: str, places: list[str]) -> str:
    if places:
        fate = traced.gettext("It stands in {places}.", places=", ".join(places))
    else:
        fate = traced.gettext("It is not in the final draft.")
    values = {"figure": figure, "where": where, "fate": fate}
    if traced.turn.action == INHERIT:
        return traced.gettext('Inherited "{figure}" in {where}; no source has it. {fate}', **values)
    return traced.gettext('First wrote "{figure}" in {where}; no source has it. {fate}', **values)


def _draft(record: Turn | State) -> Iterator[tuple[str, str]]:
    elements = record.elements.values() if isinstance(record, State) else record.elements
    yield from ((element.id, element.text()) for element in elements)
    entries = record.entries.values() if isinstance(record, State) else record.entries
    for name, note in claims_in(entries).items():
        fields = note if isinstance(note, dict) else {name: note}
        yield from ((field, text_of(value)) for field, value in fields.items())


def _said(traced: TracedTurn) -> Iterator[tuple[str, str]]:
    turn = traced.turn
    yield from _draft(turn)
    for objection in turn.objections:
        if objection.raised_by != CODE:
            yield objection.id, f"{objection.problem}\n{objection.suggestion}"
    for move in turn.moves:
        if move.by != CODE:
            yield traced.gettext("a reply to {id}", id=move.objection), move.text
