"""Opens an edited file, and makes sure that it is an export of the run at hand."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from engine import language
from engine.errors import InputError
from engine.evidence.text import read_text
from engine.render.body import read_markdown
from engine.render.labels import Labels
from engine.render.layout.base import AnyLayout
from engine.render.markdown import write_markdown
from engine.render.outline import Block, Code, Heading, plain
from engine.render.readback.first_release import as_first_released
from engine.render.readback.reading import sameness, texts_of

_ONE_WAY = (".html", ".json", ".csv", ".xlsx", ".sarif", ".pdf", ".doc", ".odt", ".rtf", ".pages")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")


@dataclass
class Export:
    layout: AnyLayout
    """In the wording of the release that wrote the file."""
    untouched: list[Block]
    edited: list[Block]
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Word's comments and footnotes, each after the text that it is attached to."""


def open_export(path: Path, layout: AnyLayout) -> Export:
    if path.suffix.lower() in _ONE_WAY:
        raise InputError(f"Edits cannot be read from {path}. Edit an export that ends in .md or .docx.")
    in_word = path.suffix.lower() == ".docx"
    edited, notes = _open_word(path) if in_word else (_markdown_blocks(read_text(path)), [])
    lines = set(_lines(edited))
    exports = (
        Export(wording, _written_and_read(wording, in_word), edited, notes)
        for wording in (layout, as_first_released(layout))
    )
    export = min(exports, key=lambda candidate: len(lines.symmetric_difference(_lines(candidate.untouched))))
    _check_run(export, path, layout.result.run_id)
    _check_fences(export, path)
    return export


def _written_and_read(layout: AnyLayout, in_word: bool) -> list[Block]:
    if not in_word:
        return _markdown_blocks(write_markdown(layout.filed(), front_matter=layout.front_matter))
    from engine.render.readback.word import WordFile
    from engine.render.word import write_docx

    return WordFile(write_docx(layout)).blocks()


def _markdown_blocks(text: str) -> list[Block]:
    # Text pasted from a web page has no-break spaces, after which `#` and `-` would not count.
    text = text.replace("\xa0", " ")
    # Markdown itself would take front matter for a heading.
    return read_markdown(_FRONT_MATTER.sub(lambda found: found[1].replace("\n", "\n\n"), text))


def _open_word(path: Path) -> tuple[list[Block], list[tuple[str, str]]]:
    from engine.render.readback.word import WordFile

    try:
        edited = WordFile(path.read_bytes(), str(path))
        return edited.blocks(), edited.notes()
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path given to --edited."
        ) from error


def _lines(blocks: list[Block]) -> list[str]:
    return [sameness(text) for block in blocks for text in texts_of(block)]


def _check_run(export: Export, path: Path, run_id: str) -> None:
    languages = ("en", *(folder.name for folder in language.LOCALE_DIR.iterdir()))
    labels = "|".join(re.escape(Labels(lang)("run")) for lang in languages)
    stamp = re.compile(rf"(?:^|· ?)(?:{labels}) ?[:：] ?([\w-]+)(?= ?·|$)")
    lines, expected = _lines(export.edited), set(_lines(export.untouched))
    stamps = [found[1] for line in lines if (found := stamp.search(line))]
    if run_id in stamps:
        return
    if other := next(
        (found[1] for line in lines if line not in expected and (found := stamp.search(line))), None
    ):
        raise InputError(
            f"{path} is an export of run {other}, not of {run_id}. "
            f"Revise {other}, or export {run_id} and edit that."
        )
    # A person may well delete the line that names the run, but not most of the text with it.
    if 2 * len(expected.intersection(lines)) < len(expected):
        raise InputError(
            f"{path} is not an export of run {run_id}. "
            f"Write one with `moot show {run_id} --out FILE.md`, or give this file as a --source."
        )


def _check_fences(export: Export, path: Path) -> None:
    """A fence left open turns the sections after it into code, which would read as their removal."""

    def headings(blocks: list[Block]) -> list[str]:
        return [plain(block.line) for block in blocks if isinstance(block, Heading)]

    kept = set(headings(export.edited))
    code = "\n".join(block.text for block in export.edited if isinstance(block, Code))
    for heading in headings(export.untouched):
        if heading not in kept and f"## {heading}\n" in code:
            raise InputError(
                f'{path} has a code block above "{heading}" that is never closed. Close it with ```.'
            )
