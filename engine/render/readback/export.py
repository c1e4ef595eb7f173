"""Opens an edited file, and makes sure that it is an export of the run at hand."""

import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import BadZipFile

from engine.errors import InputError
from engine.evidence.text import read_text
from engine.kinds.result import Result
from engine.render.body import read_markdown
from engine.render.labels import Labels
from engine.render.markdown import to_markdown
from engine.render.outline import Block, Code, Heading, plain
from engine.render.readback.reading import sameness, texts_of

_ONE_WAY = (".html", ".json", ".csv", ".sarif", ".pdf", ".doc", ".odt", ".rtf", ".pages")
_RUN_LABELS = "|".join(Labels(lang)("run") for lang in ("en", "zh"))
_STAMP = re.compile(rf"(?:^|· ?)(?:{_RUN_LABELS})[:：] ?([\w-]+)(?= ?·|$)")


@dataclass
class Export:
    untouched: list[Block]
    edited: list[Block]
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Word's comments and footnotes, each after the text that it is attached to."""


def open_export(path: Path, parent: Result) -> Export:
    if path.suffix.lower() in _ONE_WAY:
        raise InputError(f"Edits cannot be read from {path}. Edit an export that ends in .md or .docx.")
    if path.suffix.lower() == ".docx":
        export = _open_word(path, parent)
    else:
        # Text pasted from a web page has no-break spaces, after which `#` and `-` would not count.
        texts = (text.replace("\xa0", " ") for text in (to_markdown(parent), read_text(path)))
        untouched, edited = map(read_markdown, texts)
        export = Export(untouched, edited)
    _check_run(export, path, parent.run_id)
    _check_fences(export, path)
    return export


def _open_word(path: Path, parent: Result) -> Export:
    from engine.render.readback.word import WordFile
    from engine.render.word import to_docx

    try:
        edited = WordFile(path.read_bytes())
        blocks, notes = edited.blocks(), edited.notes()
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path given to --edited."
        ) from error
    except (BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:  # The last is lxml's.
        raise InputError(
            f"{path} is damaged, locked by a password, or not a Word file. Save it again as a plain .docx."
        ) from error
    return Export(WordFile(to_docx(parent)).blocks(), blocks, notes)


def _lines(blocks: list[Block]) -> list[str]:
    return [sameness(text) for block in blocks for text in texts_of(block)]


def _check_run(export: Export, path: Path, run_id: str) -> None:
    lines, expected = _lines(export.edited), set(_lines(export.untouched))
    stamps = [found[1] for line in lines if (found := _STAMP.search(line))]
    if run_id in stamps:
        return
    if other := next(
        (found[1] for line in lines if line not in expected and (found := _STAMP.search(line))), None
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
