"""The parts of a format-1 run that take both its inputs and its trace to work out."""

from collections.abc import Sequence

from engine.language import translate
from engine.records.base import Record
from engine.records.events import Event, Spoke
from engine.records.evidence import Source
from engine.records.inputs import Inputs
from engine.records.passages import Passages
from engine.runs.format_1.passages import recover_passages
from engine.runs.format_1.unfinished import starts_again


class RecoveredPassages(Record):
    """Saved beside the old files once the run goes on, since new turns will cite them."""

    sources: list[Passages]


def late_sources(events: Sequence[Event]) -> list[Source]:
    turns = (event.content.turn for event in events if isinstance(event.content, Spoke))
    return [source for turn in turns for source in turn.sources]


def fill_in(inputs: Inputs, events: Sequence[Event], saved: RecoveredPassages | None) -> RecoveredPassages:
    """Give each source its passages, and the inputs a warning if the debate cannot go on where it stopped."""
    sources = [*inputs.sources, *late_sources(events)]
    recovered = saved or RecoveredPassages(sources=recover_passages(sources, inputs.opening, events))
    for source, passages in zip(sources, recovered.sources, strict=False):
        source.passages = passages
    if starts_again(events):
        inputs.warnings.append(
            translate(
                inputs.brief.lang,
                "Run {run} stopped partway through an earlier release's steps for small models, so a resume "
                "starts its debate again from the frozen inputs.",
                run=inputs.run_id,
            )
        )
    return recovered
