"""Find checklists by name or path, and resolve `extends`."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from engine.checks.schema import CheckEntry, ChecklistFile, RuleEntry
from engine.checks.yaml_file import Location, YamlFile
from engine.errors import InputError
from engine.records.checklist import TERM_LISTS, Check, Checklist, Rule, Strictness

BUILT_IN = Path(__file__).resolve().parents[2] / "checklists"
SUFFIXES = (".yaml", ".yml")
_LEVELS = get_args(Strictness)
_RULE_NEEDS = {
    "terms": TERM_LISTS,
    "pattern": ("pattern",),
    "unmeasured": ("sections",),
    "required-section": ("sections",),
}


def load_checklists(names: Sequence[str], *, project_dir: Path | None = None) -> list[Checklist]:
    """Load a panel in which every check appears once.

    A checklist takes the place of any that it extends, so that what it dropped or changed stays so.
    """
    paths = dict.fromkeys(find_checklist(name, project_dir) for name in names)
    files = {path.resolve(): path for path in paths}
    lineages = {key: _resolve(path, project_dir, ()) for key, path in files.items()}
    extended = {path for _, ancestors in lineages.values() for path in ancestors}
    panel = [checklist for key, (checklist, _) in lineages.items() if key not in extended]
    originals = [check for path in extended for check in _resolve(path, project_dir, ())[0].checks]
    for checklist in panel:
        if sum(other.name == checklist.name for other in panel) > 1:
            raise InputError(f"Two checklists are named `{checklist.name}`. Change the `name` of one.")
    owners = {c.name: _owner(c.name, panel, originals) for checklist in panel for c in checklist.checks}
    shares = [
        checklist.model_copy(update={"checks": [c for c in checklist.checks if owners[c.name] is checklist]})
        for checklist in panel
    ]
    return [checklist for checklist in shares if checklist.checks]


def _owner(name: str, panel: list[Checklist], originals: list[Check]) -> Checklist:
    """Of the stances that inherit a check, the one that changed it keeps it, or else the strictest."""
    holders = [(each, check) for each in panel for check in each.checks if check.name == name]
    changed = [(each, check) for each, check in holders if check not in originals]
    if rival := next((each for each, check in changed if check != changed[0][1]), None):
        raise InputError(
            f"`{changed[0][0].name}` and `{rival.name}` change the check `{name}` in different ways. "
            "Make one extend the other, or keep the change in only one."
        )
    return max((each for each, _ in changed or holders), key=lambda each: _LEVELS.index(each.strictness))


def load_checklist(name: str, *, project_dir: Path | None = None) -> Checklist:
    return load_file(find_checklist(name, project_dir), project_dir=project_dir)


def load_file(path: Path, *, project_dir: Path | None) -> Checklist:
    return _resolve(path, project_dir, ())[0]


def files_behind(path: Path, project_dir: Path | None) -> set[Path]:
    """The file at `path`, and all that it builds on."""
    return {path.resolve(), *_resolve(path, project_dir, ())[1]}


def available_checklists(project_dir: Path | None = None) -> dict[str, Path]:
    """Every checklist that has a name. A project's own hides a built-in one of the same name."""
    folders = [BUILT_IN, *([project_dir / "checklists"] if project_dir else [])]
    return {
        path.stem: path
        for folder in folders
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in SUFFIXES
    }


def find_checklist(name: str, project_dir: Path | None, *, beside: Path | None = None) -> Path:
    """The file that `name` means. `beside` is the file whose `extends` gave the name."""
    folder = beside.parent if beside else Path()
    known = available_checklists(project_dir)
    built_in = available_checklists()
    if beside and folder.resolve() == BUILT_IN:
        known = built_in
    candidates = [known.get(name), built_in.get(name)]
    candidates += [folder / Path(name + suffix).expanduser() for suffix in ("", *SUFFIXES)]
    found = [path for path in candidates if path and path.is_file()]
    if found:
        # A project's `core.yaml` that extends `core` means the built-in one.
        return next((path for path in found if not (beside and path.resolve() == beside.resolve())), found[0])
    if name.endswith(SUFFIXES) or Path(name).name != name:
        raise InputError(f"There is no checklist file {folder / name}. Check the path.")
    close = get_close_matches(name.lower(), known, n=1)
    hint = f"Did you mean `{close[0]}`?" if close else f"Give a YAML file, or one of: {', '.join(known)}."
    raise InputError(f"There is no checklist named `{name}`. {hint}")


def name_from(path: Path) -> str:
    """The name of a checklist whose file gives none."""
    return re.sub(r"[^\w-]+", "-", path.stem).strip("-") or "checklist"


def _resolve(path: Path, project_dir: Path | None, chain: tuple[Path, ...]) -> tuple[Checklist, set[Path]]:
    """The checklist at `path`, and the files that it builds on."""
    file = YamlFile(path)
    written = file.validate(ChecklistFile)
    chain = (*chain, path.resolve())
    parents: list[Checklist] = []
    ancestors: set[Path] = set()
    for index, name in enumerate(written.extends):
        try:
            parent_path = find_checklist(name, project_dir, beside=path)
        except InputError as error:
            raise file.error(("extends", index), str(error)) from error
        if parent_path.resolve() in chain:
            raise file.error(("extends", index), f"extending `{name}` leads back here. Break the circle.")
        parent, older = _resolve(parent_path, project_dir, chain)
        parents.append(parent)
        ancestors |= {parent_path.resolve(), *older}

    name = written.name or name_from(path)
    first = parents[0] if parents else Checklist(name=name, stance="", checks=[])
    if not (written.stance or first.stance):
        raise file.error((), "`stance` is missing. Say who the reviewer is, or extend another checklist.")
    checklist = Checklist(
        name=name,
        description=written.description,
        extends=list(dict.fromkeys(n for parent in parents for n in (parent.name, *parent.extends))),
        stance=written.stance or first.stance,
        incentive=first.incentive if written.incentive is None else written.incentive,
        strictness=written.strictness or first.strictness,
        checks=_checks(file, written, name, parents),
    )
    return checklist, ancestors


def _checks(file: YamlFile, written: ChecklistFile, pack: str, parents: list[Checklist]) -> list[Check]:
    checks = {check.name: check for parent in parents for check in parent.checks}
    for index, dropped in enumerate(written.drop):
        names = [name for name, check in checks.items() if dropped in (name, check.id)]
        if not names:
            raise file.error(("drop", index), f"no inherited check is called `{dropped}`. Check the id.")
        for name in names:
            del checks[name]
    for index, entry in enumerate(written.checks):
        here = ("checks", index)
        if any(entry.id == earlier.id for earlier in written.checks[:index]):
            raise file.error(here, f"the id `{entry.id}` is used twice. Rename one.")
        inherited = next((check for check in checks.values() if check.id == entry.id), None)
        check = _check(file, here, entry, pack, inherited)
        checks[check.name] = check
    if not checks:
        raise file.error(("checks",), "there are no checks. Add one under `checks`.")
    return list(checks.values())


def without_rule_severity(check: Check) -> Check:
    """What a child inherits when it sets the severity, by which it means the rule's findings too."""
    return check.model_copy(update={"rule": check.rule and check.rule.model_copy(update={"severity": None})})


def _check(file: YamlFile, here: Location, entry: CheckEntry, pack: str, inherited: Check | None) -> Check:
    if inherited and "severity" in entry.model_fields_set:
        inherited = without_rule_severity(inherited)
    # A changed check keeps its first name, so that baselines and past rulings still match it.
    blank: dict[str, Any] = {"pack": pack, "severity": "major", "examples": {}}
    fields = inherited.model_dump() if inherited else blank
    changes = entry.model_dump(exclude_unset=True)
    fields |= changes | {"examples": fields["examples"] | changes.get("examples", {})}
    if "question" not in fields:
        raise file.error(here, f"`{entry.id}` has no `question`, and no inherited check has that id.")
    if entry.rule:
        fields["rule"] = _rule(file, (*here, "rule"), entry.rule, inherited.rule if inherited else None)
    if fields.get("rule_only") and not fields.get("rule"):
        raise file.error((*here, "rule_only"), "`rule_only` needs a `rule`. Add one, or delete this line.")
    return Check.model_validate(fields)


def _rule(file: YamlFile, here: Location, entry: RuleEntry, inherited: Rule | None) -> Rule:
    fields = inherited.model_dump() if inherited and entry.kind in (None, inherited.kind) else {}
    fields |= entry.model_dump(exclude_unset=True)
    fields.setdefault("kind", "pattern" if entry.pattern else "terms")
    fields["terms"] = [*fields.get("terms", []), *entry.add_terms]
    for index, term in enumerate(entry.remove_terms):
        holders = [key for key in TERM_LISTS if term.lower() in map(str.lower, fields.get(key, []))]
        if not holders:
            raise file.error((*here, "remove_terms", index), f"the rule has no term `{term}` to remove.")
        for key in holders:
            fields[key] = [kept for kept in fields[key] if kept.lower() != term.lower()]
    needs = _RULE_NEEDS.get(fields["kind"])
    if needs and not any(fields.get(key) for key in needs):
        raise file.error(here, f"a `{fields['kind']}` rule needs `{needs[0]}`. Add it.")
    return Rule.model_validate(fields)
