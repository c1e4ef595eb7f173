"""Freeze the accepted records with a run's inputs."""

import os
from collections.abc import Callable
from pathlib import Path

from engine.evidence.reading import Reading, to_source
from engine.evidence.text import read_bytes
from engine.language import translate
from engine.log.folder import Log
from engine.records.evidence import Source
from engine.records.inputs import Inputs
from engine.records.precedent import AcceptedRecord


def source_of(log: Log, path: str) -> Source:
    """A record, named from the working directory as any source is."""
    file = log.root / path
    return to_source(read_bytes(file), os.path.relpath(file), "markdown", Reading(None, file))


def bind(log: Log, inputs: Inputs, named_apart: Callable[[Source], Source]) -> None:
    """Neither a record under review nor the one that is reopened is its own precedent."""
    reviewed = {document.text for document in inputs.documents}
    given = {source.text: source for source in inputs.sources}
    inputs.started_in = inputs.started_in or log.relative(Path.cwd().resolve())
    if inputs.parent_run_id and log.files():
        from engine.log.basis import filed_runs

        inputs.reopens = filed_runs(log).get(inputs.parent_run_id, inputs.reopens)
    for record in log.records():
        if not log.binds(record) or record.path == inputs.reopens:
            continue
        source, decision = source_of(log, record.path), log.read(record.path).section("decision")
        if source.text not in reviewed:
            inputs.records.append(
                AcceptedRecord(
                    path=record.path,
                    title=record.title,
                    source=given.get(source.text) or named_apart(source),
                    decision_line=decision.body + 1 if decision else 1,
                )
            )
    skipped = [translate(inputs.brief.lang, "A record was not read: {cause}", cause=w) for w in log.warnings]
    inputs.warnings = list(dict.fromkeys([*inputs.warnings, *skipped]))
