"""What a record rests on, committed beside it, so that a fresh clone can check and reopen it."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import ValidationError

from engine.errors import InputError
from engine.evidence.text import read_text
from engine.kinds.decision.record import Decision, Verdict
from engine.kinds.result import Result
from engine.log.folder import RECORD_NAME, Log, number_of
from engine.log.matching import Evidence
from engine.quantities import find_quantities
from engine.records.base import Level, Record
from engine.records.evidence import Fact, Source, Totalled
from engine.records.inputs import Inputs
from engine.records.transcript import cited_in
from engine.records.workings import BreakEven, Working

SUFFIX = ".moot.json"
Origin = Literal["repository", "outside", "url", "typed", "record", "replaced"]


class Quoted(Record):
    id: str
    quote: str
    origin: Origin
    """`typed` is the brief, `record` another record, and `replaced` an older version of a file."""
    source: str
    """A path from the repository's root. Of a file outside it, only the name."""
    line: int
    place: str | None = None
    lookalikes: list[str] = []
    """Digests of the passages that resembled it, such as its table's other rows: none is its new version."""
    rows: list[str] = []
    """For a total that code worked out, digests of the rows that went into it."""
    totalled: Totalled | None = None

    def stands_in(self, evidence: Evidence) -> bool:
        return set(self.rows) <= set(evidence.lines) if self.rows else evidence.holds(self.quote)

    def found_in(self, evidence: Evidence) -> str | Fact | None:
        """The file's name if it holds this unchanged, or else the new version."""
        if self.totalled:
            now = evidence.total(self.totalled, self.rows, self.line)
            return evidence.source.name if now and _figures(now.quote) == _figures(self.quote) else now
        if self.stands_in(evidence):
            return evidence.source.name
        return None if self.rows else evidence.new_version(self.quote, self.lookalikes)


def _figures(text: str) -> list[object]:
    """A spreadsheet may save 10.50 as 10.5."""
    return [(figure.value, figure.unit) for figure in find_quantities(text)]


class Basis(Record):
    """It holds no settings, so it can name no model, server or command."""

    format_version: Literal[1] = 1
    run_id: str
    lang: str = "en"
    question: str
    changes: list[str] = []
    options: list[str]
    must: list[str] = []
    criteria: dict[str, float] = {}
    sources: list[str] = []
    """The files and folders of the repository that the run was given."""
    choice: str | None
    verdict: Verdict
    rationale: str
    confidence: Level
    would_reverse: list[str] = []
    quotes: list[Quoted] = []
    workings: list[Working] = []
    break_evens: list[BreakEven] = []
    disqualified: list[str] = []
    """The options that fail a must-have, and so cannot lead."""


def basis_path(record: Path) -> Path:
    return record.with_suffix(SUFFIX)


def read_basis(log: Log, record: str) -> Basis | None:
    """None for a record that Moot did not file. One that was renamed finds it by its number."""
    file = log.root / record
    path = basis_path(file)
    if not path.exists():
        stems = {
            each: each.name.removesuffix(SUFFIX) + file.suffix for each in file.parent.glob(f"*{SUFFIX}")
        }
        orphans = (each for each, stem in stems.items() if not each.with_name(stem).exists())
        path = next((each for each in orphans if number_of(Path(stems[each])) == number_of(file)), path)
    if not (path.is_file() and log.holds(path)):
        return None
    try:
        return Basis.model_validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"{log.relative(path)} cannot be read ({cause}). Restore it from git.") from None


def filed_runs(log: Log) -> dict[str, str]:
    """The records that Moot filed, by their runs."""
    paths = map(log.relative, log.files())
    return {basis.run_id: path for path in paths if (basis := read_basis(log, path))}


def basis_of(log: Log, result: Result, decision: Decision, inputs: Inputs, sources: list[Source]) -> Basis:
    by_name = {source.name: source for source in sources}
    latest = {_unversioned(name): name for name in by_name}
    origin_of = cache(lambda name: _origin(log, name, inputs))
    evidence: Callable[[str], Evidence] = cache(lambda name: Evidence(by_name[name]))

    def quoted(fact: Fact) -> Quoted:
        name = _file_of(fact)
        origin, source = origin_of(name)
        quote = Quoted(
            id=fact.id, quote=fact.quote, origin=origin, source=source, line=fact.line_start, place=fact.place
        )
        if origin != "repository":
            return quote
        quote.rows = [evidence(name).lines[row - 1] for row in fact.rows or []]
        quote.totalled = fact.totalled
        # A reopened decision may cite what a file used to say. That is history, and cannot go stale.
        if not isinstance(quote.found_in(evidence(latest[_unversioned(name)])), str):
            quote.origin = "replaced"
        elif not quote.rows:
            others = (other for other in by_name if other != name)
            twins = (digest for other in others for digest in evidence(other).twins(fact.quote))
            quote.lookalikes = [*evidence(name).lookalikes(fact.quote), *twins]
        return quote

    beside = [*result.standing(), *result.precedents]
    cited = {*cited_in([decision.model_dump(), *(each.model_dump() for each in beside)])}
    cited |= {key for working in result.workings for each in working.inputs for key in each.quoted()}
    origins = map(origin_of, result.brief.sources)
    return Basis(
        run_id=result.run_id,
        question=result.brief.text,
        **result.brief.model_dump(include={"lang", "changes", "must", "criteria"}),
        **decision.model_dump(include=Basis.model_fields.keys() & Decision.model_fields.keys()),
        sources=list(dict.fromkeys(path for origin, path in origins if origin == "repository")),
        quotes=[quoted(fact) for fact in result.facts if fact.id in cited or not cited],
        workings=result.workings,
        disqualified=[case.option for case in decision.cases if case.disqualified],
    )


def _file_of(fact: Fact) -> str:
    return fact.source.removeprefix("total of ") if fact.rows else fact.source


def _unversioned(name: str) -> str:
    return re.sub(r" \(version \d+\)$", "", name)


def _origin(log: Log, name: str, inputs: Inputs) -> tuple[Origin, str]:
    name = _unversioned(name)
    if re.fullmatch(r"brief|change \d+|brief of \w+|person.*", name) and not Path(name).is_file():
        return "typed", name
    if re.match(r"https?://", name, re.IGNORECASE):
        # A password or a token may stand before the host or in the query.
        url = urlsplit(name)
        return "url", f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
    # A source is named from the folder in which the run was started.
    bases = [log.root / (inputs.started_in or Path.cwd()), Path(), log.root]
    paths = [Path(os.path.realpath(base / name)) for base in bases]
    path = next(filter(Path.exists, paths), paths[0])
    if not path.is_relative_to(log.root):
        return "outside", path.name
    if path.is_relative_to(log.folder) and RECORD_NAME.fullmatch(path.name):
        return "record", log.relative(path)
    shared = log.shares(log.relative(path)) or not path.exists()
    return "repository" if shared else "outside", log.relative(path)
