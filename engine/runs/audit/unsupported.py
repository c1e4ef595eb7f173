"""Where was something unsupported added?"""

from collections.abc import Iterator, Sequence

from engine.checks.figures import KnownFigures
from engine.records.base import CODE, PERSON
from engine.records.inputs import Inputs
from engine.records.transcript import State, Turn, fold, strings_in
from engine.runs.audit.steps import Finding, Step


def find_unsupported(inputs: Inputs, steps: Sequence[Step]) -> list[Finding]:
    """The first appearance of each unsourced figure, and where it is now."""
    final = fold(step.turn for step in steps)
    given = [source.text for source in [*inputs.sources, *inputs.documents, *final.sources]]
    given += strings_in(inputs.brief.model_dump(exclude={"sources", "files", "from_run"}))
    given += [str(weight) for weight in inputs.brief.criteria.values()]
    given += [text for step in steps if step.role == PERSON for _, text in _said(step.turn)]
    given += strings_in(final.notes.get("comparisons"))  # Worked out by code.
    known = KnownFigures(given)
    remaining = [(where, known.claimed(text, final.elements.get(where))) for where, text in _draft(final)]
    found: dict[str, Finding] = {}
    for step in steps:
        # What code says, it has counted or worked out.
        if step.role == CODE and step.turn.action != "inherit":
            continue
        written = {element.id: element for element in step.turn.elements}
        for where, text in _said(step.turn):
            for figure in known.claimed(text, written.get(where)):
                if figure not in found:
                    places = [place for place, figures in remaining if figure in figures]
                    found[figure] = step.finding(
                        "unsourced_figure", figure, _story(step, figure, where, places)
                    )
    return list(found.values())


def _story(step: Step, figure: str, where: str, places: list[str]) -> str:
    origin = "Inherited" if step.turn.action == "inherit" else "First wrote"
    fate = f"It stands in {', '.join(places)}." if places else "It is not in the final draft."
    return f'{origin} "{figure}" in {where}; no source has it. {fate}'


def _draft(record: Turn | State) -> Iterator[tuple[str, str]]:
    elements = record.elements.values() if isinstance(record, State) else record.elements
    yield from ((element.id, element.text()) for element in elements)
    for name, note in record.notes.items():
        fields = note if isinstance(note, dict) else {name: note}
        yield from ((field, "\n".join(strings_in(value))) for field, value in fields.items())


def _said(turn: Turn) -> Iterator[tuple[str, str]]:
    yield from _draft(turn)
    for objection in turn.objections:
        if objection.raised_by != CODE:
            yield objection.id, f"{objection.problem}\n{objection.suggestion}"
    for move in turn.moves:
        if move.by != CODE:
            yield f"a reply to {move.objection}", move.text
