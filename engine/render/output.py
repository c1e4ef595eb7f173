"""`--out`: a result written to a file, in the format that the extension names."""

import json
from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.files import check_destination, write_destination
from engine.kinds.result import Result
from engine.records.events import Event
from engine.records.inputs import Inputs

EXTENSIONS = (".md", ".json", ".html", ".docx", ".sarif", ".csv")


def check_outputs(paths: Sequence[Path], *, force: bool) -> None:
    """Refuse what could not be written, before anything is spent on it."""
    for path in paths:
        check_destination(path, EXTENSIONS, force=force)


def write_output(result: Result, path: Path, *, inputs: Inputs, events: Sequence[Event]) -> None:
    """Write the whole file or leave the old one. Whether it may be replaced is `check_outputs`' question."""
    remedy = f"The run is saved: `moot show {result.run_id} --out PATH` writes it elsewhere."
    if any(Path(name).exists() and path.exists() and path.samefile(name) for name in result.brief.files):
        raise InputError(f"{path} is the file under review, which Moot never changes. {remedy}")
    write_destination(path, _render(result, path.suffix.lower(), inputs, events), remedy)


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
