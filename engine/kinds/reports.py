"""A result of any kind, printed, exported or read back.

Each writer is imported when it is needed: some take longer to load than to run.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.files import check_destination, write_destination
from engine.kinds import registry
from engine.records.events import Event
from engine.records.inputs import Inputs
from engine.records.result import BaseResult
from engine.render.labels import Labels
from engine.render.layout.base import AnyLayout
from engine.render.markdown import write_markdown

if TYPE_CHECKING:
    from engine.render.edits import Edits

EXTENSIONS = (".md", ".json", ".html", ".docx", ".sarif", ".csv", ".xlsx")


def layout_of(result: BaseResult) -> AnyLayout:
    layout: type[AnyLayout] = registry.kind_class(result.kind).layout()
    return layout.of(result)


def labels_of(kind: str, lang: str) -> Labels:
    """The words of every report, with the names of this kind's fields."""
    return Labels(lang, registry.kind_class(kind).layout().labels)


def print_result(result: BaseResult) -> None:
    from engine.render.terminal import print_layout

    print_layout(layout_of(result))


def to_markdown(result: BaseResult) -> str:
    return write_markdown(layout_of(result).filed())


def to_docx(result: BaseResult) -> bytes:
    from engine.render.word import write_docx

    return write_docx(layout_of(result))


def to_html(result: BaseResult, inputs: Inputs, events: Sequence[Event]) -> str:
    from engine.render.html.page import write_html

    return write_html(
        layout_of(result), inputs, events, lambda draft: registry.kind_of(inputs).written_out(draft)
    )


def to_sarif(result: BaseResult, inputs: Inputs) -> str:
    from engine.render.sarif import write_sarif

    return write_sarif(layout_of(result), inputs)


def to_csv(result: BaseResult) -> str:
    from engine.render.tracker import write_csv

    return write_csv(layout_of(result))


def to_xlsx(result: BaseResult) -> bytes:
    from engine.render.workbook import write_xlsx

    return write_xlsx(layout_of(result))


def read_edits(path: Path, parent: BaseResult) -> "Edits":
    from engine.render.edits import edits_in

    return edits_in(path, layout_of(parent))


def check_outputs(paths: Sequence[Path], tasks: Sequence[Path] = (), *, force: bool) -> None:
    """Refuse what could not be written, before anything is spent on it."""
    for path in paths:
        check_destination(path, EXTENSIONS, force=force)
    for path in tasks:
        check_destination(path, (".md", ".csv"), force=force)
        if path.resolve() in map(Path.resolve, paths):
            raise InputError(f"{path} is given to both --out and --tasks. Give each a file of its own.")


def write_output(result: BaseResult, path: Path, *, inputs: Inputs, events: Sequence[Event]) -> None:
    """Write the whole file or leave the old one. Whether it may be replaced is `check_outputs`' question."""
    remedy = f"The run is saved: `moot show {result.run_id} --out PATH` writes it elsewhere."
    if any(Path(name).exists() and path.exists() and path.samefile(name) for name in result.brief.files):
        raise InputError(f"{path} is the file under review, which Moot never changes. {remedy}")
    own = registry.kind_of(inputs).exported(result, path)
    write_destination(path, own or _render(result, path.suffix.lower(), inputs, events), remedy)


def write_tasks(result: BaseResult, path: Path) -> None:
    from engine.render.tracker import csv_text

    layout = layout_of(result)
    if not (blocks := layout.task_list()):
        raise InputError(
            f"Run {result.run_id} has no tasks for {path}. A PRD has them for its P0 and P1 requirements, "
            "and one from an earlier release gains them with `moot revise RUN 'Add tasks'`."
        )
    text = csv_text(layout.task_rows()) if path.suffix.lower() == ".csv" else write_markdown(blocks)
    write_destination(
        path, text, f"The run is saved: `moot show {result.run_id} --tasks PATH` writes it elsewhere."
    )


def _render(result: BaseResult, extension: str, inputs: Inputs, events: Sequence[Event]) -> str | bytes:
    match extension:
        case ".md":
            return to_markdown(result)
        case ".html":
            return to_html(result, inputs, events)
        case ".docx":
            return to_docx(result)
        case ".sarif":
            return to_sarif(result, inputs)
        case ".csv":
            return to_csv(result)
        case ".xlsx":
            return to_xlsx(result)
    return json.dumps(result.model_dump(mode="json"), ensure_ascii=False, indent=2) + "\n"
