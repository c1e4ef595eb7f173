from pathlib import Path

import pytest

from tests.faults.jobs import NOTES, SPEC


@pytest.fixture(autouse=True)
def files(isolated):
    Path("notes.md").write_text(NOTES, encoding="utf-8")
    Path("spec.md").write_text(SPEC, encoding="utf-8")
