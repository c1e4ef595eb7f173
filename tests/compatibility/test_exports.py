"""Reports are worded differently now, and none of that may read as a person's edit."""

from pathlib import Path

import pytest

from engine import api
from engine.kinds.reports import read_edits
from engine.render.edits import Edits
from tests.compatibility.stored import FINISHED, RUNS, original_files, stored_json


@pytest.mark.parametrize(
    "name", [name for name in FINISHED if not stored_json(name, "result.json")["review"]]
)
def test_an_untouched_report_has_no_edits(name):
    Path("export.md").write_bytes(original_files()[f".moot/runs/{RUNS[name]}/result.md"])
    assert read_edits(Path("export.md"), api.show(RUNS[name])) == Edits()


@pytest.mark.parametrize("file", ["prd.md", "prd.docx", "document.md", "document.docx"])
def test_an_edited_export_has_only_its_one_edit(file):
    edits = read_edits(Path("edited", file), api.show(RUNS[Path(file).stem]))
    assert (len(edits.changed), edits.removed, edits.unplaced) == (1, [], [])
