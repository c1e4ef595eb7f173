"""Reopen a decision from its record in the repository, with no run at hand."""

import os
import re
from dataclasses import replace
from pathlib import PurePath

from engine.errors import InputError
from engine.jobs.lineage import changed
from engine.jobs.prepare import prepare
from engine.kinds.decision.entries import Closing, Ruling
from engine.kinds.job import Change, Job
from engine.language import detect_language
from engine.log.basis import Basis, read_basis
from engine.log.binding import source_of
from engine.log.check import Files
from engine.log.document import Document
from engine.log.folder import LogRecord, open_log
from engine.records.base import CODE, PERSON
from engine.records.evidence import Fact
from engine.records.inputs import Inputs
from engine.records.transcript import INHERIT, Turn, fold
from engine.render.phrases import shorten
from engine.safe import one_line
from engine.settings import Settings

_LONGEST_CHOICE = 300


def reopened(file: str, change: Change, settings: Settings) -> Inputs:
    """The evidence is read as it stands now. What `record check` finds is part of the change."""
    log = open_log(settings)
    record = log.find(file)
    if record.status == "superseded":
        raise InputError(f"{record.path} has been superseded. Reopen the record that replaced it.")
    if change.edited or change.name:
        raise InputError("A record is read with its edits and its title. Leave out --edited and --name.")
    basis = read_basis(log, record.path) or _from_text(record, log.read(record.path))
    if unknown := [option for option in change.drop_options if option not in basis.options]:
        known = "; ".join(f"'{option}'" for option in basis.options) or "none"
        raise InputError(
            f"'{unknown[0]}' is not an option of that record. Type it as it stands there: {known}."
        )
    files = Files(log, settings.encoding)
    places = [files.locate(quote) for quote in basis.quotes if quote.origin == "repository"]
    given = [path for path in basis.sources if log.shares(path)]
    found = [each.source if isinstance(each, Fact) else each for each in places if each]
    moved = [path for path in found if not any(map(PurePath(path).is_relative_to, given))]
    job = Job.of(
        kind="decision",
        text=basis.question,
        sources=[os.path.relpath(log.root / path) for path in dict.fromkeys([*given, *moved])],
        options=[each for each in [*basis.options, *change.options] if each not in change.drop_options],
        **basis.model_dump(include={"must", "criteria", "lang"}),
    )
    inputs = prepare(job, settings)
    inputs.parent_run_id, inputs.reopens = basis.run_id or None, record.path
    inputs.brief.changes = list(basis.changes)
    inputs.sources.append(source_of(log, record.path))
    ruling = Ruling(**basis.model_dump(include=set(Ruling.model_fields)), order_stable=True)
    inputs.opening = [
        Turn(speaker=CODE, action=INHERIT, entries=[ruling, Closing(would_reverse=basis.would_reverse)])
    ]
    text = "\n".join(filter(None, [change.text, *files.changes(basis)]))
    turn = Turn(speaker=PERSON, action="revise")
    return changed(inputs, fold(inputs.opening), replace(change, text=text), settings, turn)


def _from_text(record: LogRecord, document: Document) -> Basis:
    """Of a record that Moot did not file. Its whole text is a source, and the writer lists the options."""
    decided = document.body("decision")
    named = re.match(r'Chosen option:\s*["“](.+?)["”]', decided)
    choice = named[1] if named else shorten(one_line(decided.partition("\n\n")[0]), _LONGEST_CHOICE)
    return Basis(
        run_id="",
        lang=detect_language(document.text),
        question="\n\n".join(filter(None, [record.title, document.body("context")])),
        options=[],
        choice=choice or record.title,
        verdict="decided",
        rationale=decided,
        confidence="medium",
    )
