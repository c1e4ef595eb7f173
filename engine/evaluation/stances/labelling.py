"""`checklist label`: a model's labels for a team's documents, as keys that a person then corrects.

The prompt is not the reviewer's, and the rules have no say, or `eval` would compare them with themselves.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.debate.replies import object_schema
from engine.debate.roles import fill
from engine.errors import ModelError
from engine.evaluation.prompts import prompts
from engine.evaluation.stances.cases import BY_MODEL
from engine.evaluation.stances.reviewing import ROLE, Model
from engine.evidence.tokens import estimate_tokens
from engine.files import check_destination, write_destination
from engine.models.request import Json, Request
from engine.records.checklist import Check
from engine.records.evidence import Source

_COPIED_FORMATS = ("docx", "pdf")
_SUFFIXES = {"markdown": ".md", "rst": ".rst", "docx": ".docx", "pdf": ".pdf"}
_LONGEST_QUOTE = 300


def plan_copies(documents: Sequence[Source], folder: Path, *, force: bool) -> list[Path]:
    """Where each document goes, with its key beside it. A key that may hold corrections needs `force`."""
    copies: dict[str, Path] = {}
    for document in documents:
        original = Path(document.name)
        stem = original.stem.lstrip(".") or "document"
        stems = (stem, *(f"{stem}-{number}" for number in range(2, len(copies) + 2)))
        stem = next(each for each in stems if each.lower() not in copies)
        suffix = _SUFFIXES.get(document.format, ".txt")
        # A page from the web has no file to copy.
        suffix = ".txt" if document.format in _COPIED_FORMATS and not original.is_file() else suffix
        copy = copies[stem.lower()] = folder / (stem + suffix)
        check_destination(copy.with_suffix(".json"), (".json",), force=force, new_folders=True)
        if copy.resolve() != original.resolve():
            check_destination(copy, (suffix,), force=force, new_folders=True)
    return list(copies.values())


def write_case(document: Source, key: Json, copy: Path) -> None:
    original = Path(document.name)
    if copy.resolve() != original.resolve():
        write_destination(
            copy, original.read_bytes() if copy.suffix[1:] in _COPIED_FORMATS else document.text
        )
    write_destination(copy.with_suffix(".json"), json.dumps(key, ensure_ascii=False, indent=2) + "\n")


async def label(document: Source, checks: Sequence[Check], model: Model) -> Json:
    """The document's key. One that must be read in parts is labelled only for checks of a passage."""
    lines = dict(enumerate(document.text.split("\n"), 1))
    room = model.prompt_tokens - estimate_tokens(_system(checks))
    parts = list(_parts(lines, room))
    asked = [check for check in checks if len(parts) == 1 or check.scope == "passage"]
    defects = [defect for part in parts if asked for defect in await _defects(part, asked, model)]
    return {
        "labelled_by": BY_MODEL,
        "model": model.name,
        "note": 'Delete what is no defect, add what was missed, then set "labelled_by" to "person".',
        "checks": [check.id for check in asked],
        "defects": defects,
    }


def _system(checks: Sequence[Check]) -> str:
    return fill(prompts().label.system, checks=checks)


def _parts(lines: dict[int, str], room: int) -> Iterator[dict[int, str]]:
    part: dict[int, str] = {}
    size = 0
    for number, line in lines.items():
        cost = estimate_tokens(f"{number}: {line}\n")
        if part and size + cost > room:
            yield part
            part, size = {}, 0
        if line.strip():
            part[number], size = line, size + cost
    yield part


async def _defects(lines: dict[int, str], checks: Sequence[Check], model: Model) -> list[Json]:
    def unknown_lines(reply: Json) -> list[str]:
        unknown = {line for defect in reply["defects"] for line in defect["lines"]} - lines.keys()
        return [fill(prompts().label.no_line, line=line) for line in sorted(unknown)]

    defect = object_schema(
        {
            "why": {"type": "string"},
            "kind": {"type": "string", "enum": list(dict.fromkeys(check.id for check in checks))},
            "lines": {"type": "array", "items": {"type": "integer"}},
            "words": {"type": "array", "items": {"type": "string"}},
        }
    )
    schema = object_schema({"defects": {"type": "array", "items": defect}})
    prompt = "\n".join(f"{number}: {line}" for number, line in lines.items())
    request = Request(ROLE, "label", _system(checks), prompt, schema, model.reply_tokens, gate=unknown_lines)
    answer = await model.caller.ask(request)
    if answer.value is None:
        raise ModelError(f"{model.name} gave no usable labels. Try again, or name a larger model with -m.")
    labels = []
    for found in answer.value["defects"]:
        numbers = sorted(int(number) for number in set(found["lines"]) & lines.keys())
        text = " ".join(lines[number].strip() for number in numbers)
        # With no line, a label would match any finding of its check.
        if numbers or not found["lines"]:
            words = [word for word in found["words"] if word.strip() and word.lower() in text.lower()]
            quote = text[:_LONGEST_QUOTE]
            labels.append(
                {"kind": found["kind"], "lines": numbers, "words": words, "quote": quote, "why": found["why"]}
            )
    return labels
