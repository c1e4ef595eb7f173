"""Write checklists as YAML."""

import os
from pathlib import Path
from typing import Any

import yaml

from engine.checks.load import (
    BUILT_IN,
    SUFFIXES,
    available_checklists,
    find_checklist,
    load_file,
    name_from,
    without_rule_severity,
)
from engine.checks.schema import NAME, ChecklistFile
from engine.checks.yaml_file import load_yaml
from engine.errors import InputError
from engine.files import check_destination, write_destination
from engine.records.checklist import TERM_LISTS, Check, Checklist, Rule

_SCAFFOLD = BUILT_IN / "scaffold.yaml.txt"
_VOICE = ("stance", "incentive", "strictness")


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(f"`{name}` cannot name a checklist. Use only letters, digits and hyphens.")


def create_checklist(name: str, out: Path | None, project_dir: Path, *, force: bool) -> Path:
    """Write a commented file to start from. `name` may be the file's path."""
    if name.endswith(SUFFIXES):
        name, out = name_from(Path(name)), out or Path(name)
    check_name(name)
    path = out or project_dir / "checklists" / f"{name}.yaml"
    check_destination(path, SUFFIXES, force=force, new_folders=True)
    write_destination(path, _SCAFFOLD.read_text(encoding="utf-8").replace("NAME", name))
    return path


def to_yaml(checklist: Checklist, *, one_term_a_line: bool = False) -> str:
    """The whole checklist, with everything that it inherits written out."""
    fields = checklist.model_dump(include={"name", "description", *_VOICE})
    return _dump(fields | {"checks": [_whole(check) for check in checklist.checks]}, one_term_a_line)


def revised_file(revised: Checklist, origin: Path, out: Path, project_dir: Path | None) -> str:
    """A file for `out` that loads as `revised`, a changed copy of the checklist at `origin`.

    It holds only what differs from the checklists that it extends. It extends a built-in origin, and
    otherwise what the origin extends, so that it can take the origin's place.
    """
    if origin.resolve().parent == BUILT_IN:
        name, parents = name_from(out), [origin]
    else:
        written = load_yaml(origin, ChecklistFile).extends
        name, parents = revised.name, [find_checklist(each, project_dir, beside=origin) for each in written]
    loaded = [load_file(parent, project_dir=project_dir) for parent in parents]
    inherited = {check.name: check for parent in loaded for check in parent.checks}
    kept = {check.name for check in revised.checks}
    voice = loaded[0].model_dump(include=set(_VOICE)) if loaded else {}
    entries = [
        _difference(check, inherited[check.name]) if check.name in inherited else _whole(check)
        for check in revised.checks
        if check != inherited.get(check.name)
    ]
    fields = {
        "name": name,
        "description": revised.description,
        "extends": [_reference(parent, out, project_dir) for parent in parents],
        **{key: getattr(revised, key) for key in _VOICE if getattr(revised, key) != voice.get(key)},
        "drop": [name for name in inherited if name not in kept],
        "checks": entries,
    }
    return _dump({key: value for key, value in fields.items() if value}, one_term_a_line=False)


def _reference(parent: Path, out: Path, project_dir: Path | None) -> str:
    named = parent.stem in available_checklists(project_dir)
    if named and find_checklist(parent.stem, project_dir, beside=out).resolve() == parent.resolve():
        return parent.stem
    return Path(os.path.relpath(parent.resolve(), out.resolve().parent)).as_posix()


def _whole(check: Check) -> dict[str, Any]:
    return check.model_dump(exclude_defaults=True, exclude={"pack"})


def _difference(check: Check, parent: Check) -> dict[str, Any]:
    if check.severity != parent.severity:
        parent = without_rule_severity(parent)
    before = parent.model_dump()
    entry = {"id": check.id} | {
        key: value for key, value in check.model_dump().items() if value != before[key]
    }
    if "rule" in entry and check.rule:
        entry["rule"] = _rule_difference(check.rule, parent.rule)
    return entry


def _rule_difference(rule: Rule, parent: Rule | None) -> dict[str, Any]:
    if parent is None or parent.kind != rule.kind:
        return rule.model_dump(exclude_defaults=True)
    before, after = parent.model_dump(), rule.model_dump()
    remaining = {term for key in TERM_LISTS for term in after[key]}
    removed = [term for key in TERM_LISTS for term in before[key] if term not in remaining]
    added = [term for term in rule.terms if term not in parent.terms]
    for key in TERM_LISTS:
        before[key] = [term for term in before[key] if term in remaining]
    before["terms"] += added
    entry = {key: value for key, value in after.items() if value != before[key]}
    if entry.keys() & set(TERM_LISTS):
        return entry | {key: after[key] for key in TERM_LISTS}
    return entry | {key: terms for key, terms in (("add_terms", added), ("remove_terms", removed)) if terms}


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


class _CompactDumper(_Dumper):
    def represent_words(self, items: list[Any]) -> yaml.Node:
        short = all(isinstance(item, str) and len(item.split()) <= 5 for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short)


_CompactDumper.add_representer(list, _CompactDumper.represent_words)


def _dump(fields: dict[str, Any], one_term_a_line: bool) -> str:
    dumper = _Dumper if one_term_a_line else _CompactDumper
    return yaml.dump(fields, Dumper=dumper, sort_keys=False, allow_unicode=True, width=96)
