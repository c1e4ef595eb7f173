"""Gather a job's fields from its argument, its flags, a brief file, standard input or a prompt."""

import sys
from pathlib import Path
from typing import Any

import click

from engine.errors import InputError
from engine.evidence.text import decode
from engine.jobs.brief_file import read_brief


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were used, under the names of a job's fields."""
    fields = {name: value for name, value in flags.items() if value is not None and value is not False}
    fields = {name: value for name, value in fields.items() if value not in ((), {})}
    if fields.pop("no_default_checklist", False):
        fields["default_checklist"] = False
    if fields.pop("no_precedent", False):
        fields["precedent"] = False
    return fields


def job_fields(text: str | None, label: str, flags: dict[str, Any]) -> dict[str, Any]:
    """Flags add to a brief file's lists, and replace its other values."""
    fields = given(flags)
    brief: Path | None = fields.pop("brief", None)
    for name, value in (read_brief(brief) if brief else {}).items():
        if isinstance(value, list):
            fields[name] = [*value, *fields.get(name, ())]
        elif isinstance(value, dict):
            fields[name] = value | fields.get(name, {})
        else:
            fields.setdefault(name, value)
    if text is not None and fields.get("text"):
        raise InputError(f"The {label} is given twice, as an argument and in {brief}. Leave one out.")
    if text == "-":
        data = sys.stdin.buffer.read()
        fields["text"] = decode(data, "Standard input") if data.strip() else ""
    elif text is not None:
        fields["text"] = text
    elif not fields.get("text") and sys.stdin.isatty():
        fields["text"] = click.prompt(label.capitalize(), default="", show_default=False, err=True)
    return fields
