"""The runs and files in format_1, by name."""

import json
import lzma
import shutil
import tarfile
from functools import cache
from io import BytesIO
from pathlib import Path

from engine.evidence.library import Library
from engine.records.transcript import fold
from engine.runs.store import open_run

FORMAT_1 = Path(__file__).with_name("format_1")
RUNS, PASSAGES, VIEWS = (
    json.loads((FORMAT_1 / f"expected/{name}.json").read_bytes()) for name in ("names", "passages", "views")
)
UNFINISHED = [name for name in RUNS if name.endswith(("-turn", "-turns")) or name in ("failed", "batch")]
FINISHED = [name for name in RUNS if name not in UNFINISHED]


@cache
def original_files():
    with tarfile.open(fileobj=BytesIO(lzma.decompress((FORMAT_1 / "home.tar.xz").read_bytes()))) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()}


def unpack(folder):
    shutil.copytree(FORMAT_1 / "project", folder, dirs_exist_ok=True)
    for name, content in original_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def changed_files():
    return [name for name, content in original_files().items() if Path(name).read_bytes() != content]


def stored_json(name, file):
    return json.loads(original_files()[f".moot/runs/{RUNS[name]}/{file}"])


def stored_lines(name):
    """The whole lines of a run's trace."""
    lines = original_files()[f".moot/runs/{RUNS[name]}/trace.jsonl"].splitlines(keepends=True)
    return [line for line in lines if line.endswith(b"\n")]


def stored_events(name, type):
    return [event for event in map(json.loads, stored_lines(name)) if event["content"]["type"] == type]


def passages_of(run_id):
    run = open_run(Path(".moot"), run_id)
    library = Library([*run.inputs().sources, *fold(run.turns()).sources])
    return {fact.id: fact.quote for fact in library.passages()}


def quotes_in(result):
    return {fact["id"]: fact["quote"] for fact in result["facts"]}


def lost_from(old, new, path=""):
    """The paths at which `new` lacks something of `old`, or holds another value. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        missing = [f"{path}.{key}" for key in old if key not in new]
        return missing + [
            p for key in old if key in new for p in lost_from(old[key], new[key], f"{path}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [p for at, item in enumerate(old) for p in lost_from(item, new[at], f"{path}[{at}]")]
    return [] if old == new else [path]
