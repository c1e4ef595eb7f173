"""`--out`: a result written to a file, in the format that the extension names."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.records.events import Event
from engine.records.inputs import Inputs
from engine.records.result import Result
from engine.runs.disk import as_bytes, write_whole

EXTENSIONS = (".md", ".json", ".html", ".docx", ".sarif", ".csv")


def check_outputs(paths: Sequence[Path], *, force: bool) -> None:
    """Refuse what could not be written, before anything is spent on it."""
    for path in paths:
        _extension(path)
        try:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Give --out the name of a file.")
            if path.exists() and not force:
                raise InputError(f"{path} already exists. Add --force to replace it, or choose another name.")
            if not path.parent.is_dir():
                raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise InputError(
                f"Cannot write {path}: {error.strerror}. Choose another path for --out."
            ) from error


def write_output(result: Result, path: Path, *, inputs: Inputs, events: Sequence[Event]) -> None:
    """Write the whole file or leave the old one. Whether it may be replaced is `check_outputs`' question."""
    remedy = f"The run is saved: `moot show {result.run_id} --out PATH` writes it elsewhere."
    if any(Path(name).exists() and path.exists() and path.samefile(name) for name in result.brief.files):
        raise InputError(f"{path} is the file under review, which Moot never changes. {remedy}")
    content = _render(result, _extension(path), inputs, events)
    try:
        write_whole(path.resolve(), content if isinstance(content, bytes) else as_bytes(content))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}") from error


def _extension(path: Path) -> str:
    if path.suffix.lower() not in EXTENSIONS:
        raise InputError(f"Cannot tell the format of {path}. End its name in one of {', '.join(EXTENSIONS)}.")
    return path.suffix.lower()


def _render(result: Result, extension: str, inputs: Inputs, events: Sequence[Event]) -> str | bytes:
    """Each writer is imported when it is needed: some take longer to load than to run."""
    match extension:
        case ".md":
            from engine.render.markdown import to_markdown

            return to_markdown(result)
        case ".html":
            from engine.render.html.page import to_html

            return to_html(result, inputs, events)
        case ".docx":
            from engine.render.word import to_docx

            return to_docx(result)
        case ".sarif":
            from engine.render.sarif import to_sarif

            return to_sarif(result, inputs)
        case ".csv":
            from engine.render.tracker import to_csv

            return to_csv(result)
    return json.dumps(result.model_dump(mode="json"), ensure_ascii=False, indent=2) + "\n"
