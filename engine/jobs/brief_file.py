"""A job's fields as a file gives them."""

from pathlib import Path
from typing import Any

from engine.checks.yaml_file import load_yaml
from engine.evidence.load import load_document, locate
from engine.kinds.job import Ask


def read_brief(path: Path) -> dict[str, Any]:
    """A brief file as fields of a job."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return {"text": load_document(str(path)).text}
    return rebased(load_yaml(path, Ask).model_dump(exclude_unset=True), path.parent)


def rebased(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Make the paths that a file gives, relative to itself, work from the working directory."""
    moved: dict[str, list[str]] = {
        key: [locate(path, folder) for path in fields[key]] for key in ("sources", "files") if key in fields
    }
    if "checklists" in fields:
        moved["checklists"] = [
            locate(name, folder) if name.endswith((".yaml", ".yml")) else name
            for name in fields["checklists"]
        ]
    if fields.get("baseline"):
        return fields | moved | {"baseline": locate(str(fields["baseline"]), folder)}
    return fields | moved
