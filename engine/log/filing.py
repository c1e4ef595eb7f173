"""File a ruling as the next record, accept one, and let a new one supersede an old one."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from urllib.parse import quote

from engine.errors import InputError
from engine.evidence.text import read_bytes
from engine.evidence.unreadable import UnreadableError
from engine.files import write_destination
from engine.kinds.result import Result
from engine.language import HAN, translate
from engine.log.basis import basis_of, basis_path, filed_runs
from engine.log.content import content_of, title_of
from engine.log.document import Document
from engine.log.editing import Editable, with_field, with_link, with_status
from engine.log.folder import RECORD_NAME, Log, LogRecord
from engine.log.template import as_markdown, laid_out
from engine.records.transcript import fold
from engine.runs.store import Run, open_run
from engine.safe import one_line

_LONGEST_SLUG = 60


class Filed(LogRecord):
    notes: list[str] = []
    """What else was changed, or is left for a person to do."""


def add(log: Log, run_id: str, *, title: str | None = None, supersedes: Sequence[str] = ()) -> Filed:
    run = open_run(log.home, run_id)
    result = run.complete_result(Result)
    if result is None:
        raise InputError(f"Run {run.id} has not finished. Run `moot resume {run.id}` first.")
    if result.decision is None:
        raise InputError(f"Run {run.id} is a {result.kind}, not a decision. Name a run of `moot decide`.")
    filed = filed_runs(log)
    if run.id in filed:
        raise InputError(f"Run {run.id} is already filed, as {filed[run.id]}. Nothing was changed.")
    inputs = run.inputs()
    basis = basis_of(log, result, result.decision, inputs, [*inputs.sources, *fold(run.turns()).sources])
    title = one_line(title or "") or title_of(basis)
    path, number = _next_path(log, title)
    content = content_of(result, result.decision, basis, basis_path(path).name)
    template = log.template()
    model = log.read(log.relative(template)) if template else None
    document = laid_out(model, number, title, content, basis.lang)
    today = date.today().isoformat()
    document = with_status(document, "proposed", translate(_lang_of(document), "proposed"))
    document = with_field(document, "date", today, today, _lang_of(document))

    earlier, notes = {old.path: old for old in map(log.find, supersedes)}, []
    if reopened := next((filed[each] for each in _ancestors(run, log) if each in filed), inputs.reopens):
        try:
            earlier[reopened] = log.find(reopened)
        except InputError:
            notes.append(f"{reopened} was reopened, but is gone. Nothing supersedes it.")
    edits = []
    for old in earlier.values():
        if old.status == "superseded":
            notes.append(f"{old.path} had been superseded already, and was left as it is.")
            continue
        edits.append(_superseded(log.root / old.path, path))
        link = _link(log.root / old.path, path)
        document = with_link(document, translate(basis.lang, "Supersedes {link}", link=link))
        notes.append(f"It supersedes {old.path}.")
    notes += [
        f"The ruling goes against {each.record}, which still binds. Change its status if it should not."
        for each in result.precedents
        if each.relation != "follows" and each.record not in earlier
    ]
    if template and model and not model.section("decision"):
        notes.append(f"{log.relative(template)} has no heading for the decision, so MADR 4's were used.")
    newline = _newline([template] if template else log.files()[-1:])
    remedy = "Check its permissions."
    write_destination(basis_path(path), basis.model_dump_json(indent=2) + "\n", remedy)
    write_destination(path, document.text.replace("\n", newline), remedy)
    for edit in edits:
        edit.save()
    return Filed(**log.record(path).model_dump(), notes=notes)


def accept(log: Log, number: str | int, by: Sequence[str] = ()) -> Filed:
    record, deciders = log.find(number), ", ".join(map(one_line, by))
    if not all(map(one_line, by)):
        raise InputError("A --by is empty. Give a name, or leave it out.")
    if record.status == "superseded":
        raise InputError(f"{record.path} has been superseded. Accept the record that replaced it.")
    file = Editable(log.root / record.path)
    lang, today = _lang_of(file.document), date.today().isoformat()
    if record.status != "accepted":
        file.document = with_status(file.document, "accepted", translate(lang, "accepted"))
        file.document = with_field(file.document, "date", today, today, lang)
    if deciders:
        file.document = with_field(file.document, "deciders", deciders, as_markdown(deciders), lang)
    file.save()
    notes = ["It had been accepted already, and keeps its date."] * (record.status == "accepted")
    return Filed(**log.record(log.root / record.path).model_dump(), notes=notes)


def _ancestors(run: Run, log: Log) -> Iterator[str]:
    """The nearest first. A colleague's runs are not here, and one's own may have been removed."""
    with suppress(InputError):
        while parent := run.label().parent_run_id:
            yield parent
            run = open_run(log.home, parent)


def _next_path(log: Log, title: str) -> tuple[Path, str]:
    """Named like the latest record: with its prefix, its width or date, and its separator."""
    files = log.files()
    latest = RECORD_NAME.fullmatch(files[-1].name if files else "0000-first.md")
    assert latest
    prefix, digits, separator = latest[1], latest[2], (latest[3] or "-").replace(".", "-")
    if re.fullmatch(r"20\d\d-?[01]\d-?[0-3]\d", digits):
        number = f"{date.today():%Y-%m-%d}" if "-" in digits else f"{date.today():%Y%m%d}"
    else:
        number = str(int(digits) + 1).zfill(len(digits))
    words = re.findall(r"[^\W_]+", title.lower()[:_LONGEST_SLUG]) or ["decision"]
    path = log.folder / f"{prefix}{separator.join([number, *words])}.md"
    while os.path.lexists(path):
        path = path.with_stem(f"{path.stem}{separator}2")
    return path, number.replace("-", "")


def _newline(models: list[Path]) -> str:
    with suppress(UnreadableError):
        if any(b"\r\n" in read_bytes(model) for model in models):
            return "\r\n"
    return "\n"


def _superseded(old: Path, new: Path) -> Editable:
    file = Editable(old)
    lang = _lang_of(file.document)
    sentence = translate(lang, "superseded by {link}", link=_link(new, old))
    file.document = with_status(file.document, f"superseded by {_name(new)}", sentence)
    if _link(new, old) not in file.document.text:
        file.document = with_link(file.document, sentence[0].upper() + sentence[1:])
    file.encoded()  # A record that cannot be changed stops the filing before anything is written.
    return file


def _name(record: Path) -> str:
    name = RECORD_NAME.fullmatch(record.name)
    assert name
    return f"ADR-{name[2]}"


def _link(to: Path, origin: Path) -> str:
    path = Path(os.path.relpath(to, origin.parent)).as_posix()
    target = re.sub(r"[^\w./-]", lambda odd: quote(odd[0]), path)
    return f"[{_name(to)}]({target})"


def _lang_of(document: Document) -> str:
    """That of its headings and labels."""
    labels = [section.title for section in document.sections if section.role]
    return "zh" if re.search(f"[{HAN}]", "".join(labels)) else "en"
