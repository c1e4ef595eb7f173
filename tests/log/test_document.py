"""Reading and editing records that people wrote."""

import codecs
from datetime import date

import pytest

from engine.log.document import Document
from tests.log.repository import nygard, write

TODAY = date.today().isoformat()
BODY = "## Context\n\nStatus: rejected, says the ticket.\n\n## Decision\n\nWe will.\n"


@pytest.mark.parametrize(
    ("top", "status"),
    [
        ('---\nstatus: "accepted"\n---\n# Use queues', "accepted"),
        ("---\nstatus: accepted # or rejected\n---\n# Use queues", "accepted"),
        ("---\nstatus: superseded by ADR-0012\n---\n# Use queues", "superseded"),
        ("---\nstatus: accepted\nsuperseded-by: 12\n---\n# Use queues", "superseded"),
        ("---\ntitle: 'ADR-7: Use queues'\nstatus: on hold\n---", "on hold"),
        ("# Use queues\n\n* Status: Accepted <!-- optional -->", "accepted"),
        ("# ADR 007 - Use queues\n\n**Status:** ✅ Approved (2021-03-04)", "accepted"),
        ("# Use queues\n\n- **Status**: ~~accepted~~ deprecated", "deprecated"),
        ("# Use queues\n\n| Status | Rejected |\n|---|---|", "rejected"),
        ("# 7. Use queues\n\n## Status\n\nAccepted\n\nSuperceded by [9. X](0009-x.md)", "superseded"),
        ("# 7. Use queues\n\n## Status\n\nSupersedes [3. Rejected mail](0003-x.md)\n\nAccepted", "accepted"),
        ("# Use queues\n\n## Status\n\n<!-- proposed,\nrejected -->\nAccepted", "accepted"),
        ("# Use queues\n\n## Status\n\nNot accepted", "not accepted"),
        ("Use queues\n==========\n\nStatus\n------\nProposed", "proposed"),
        ("# Use queues\n\n## Status: Accepted", "accepted"),
        ("# Use queues\n\n## 状态\n\n已接受", "accepted"),
        ("# Use queues\n\n- 状态：已被 ADR-9 取代", "superseded"),
        ("# Use queues\n\n| Date | Status |\n|---|---|\n| 2021-03-04 | Rejected |", "rejected"),
        ("#\xa0Use queues\n\n##\xa0Status\n\nAccepted", "accepted"),
        ("# Use queues", "unknown"),
        ("# Use queues\n\n```\nStatus: accepted\n```", "unknown"),
    ],
)
def test_title_and_status(top, status):
    document = Document(f"{top}\n\n{BODY}")
    assert (document.title, document.status) == ("Use queues", status)


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
    ],
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "---\nstatus: proposed\ndecision-makers:\n  - Web\ntags: [a]\n---\n# T\n",
            f"---\nstatus: accepted\ndecision-makers: Data, Ops\ntags: [a]\ndate: {TODAY}\n---\n# T\n",
        ),
        (
            "# T\n\n* Status: proposed\n* Date: 2020-01-01\n",
            f"# T\n\n* Status: accepted\n* Deciders: Data, Ops\n* Date: {TODAY}\n",
        ),
        (
            "# 1. T\n\nDate: 2020-01-01\n\n## Status\n\nPending\n\nAmends [2](0002-x.md)\n",
            f"# 1. T\n\nDeciders: Data, Ops\n\nDate: {TODAY}\n\n## Status\n\nAccepted\n\n"
            "Amends [2](0002-x.md)\n",
        ),
        ("# T\n", f"---\nstatus: accepted\ndate: {TODAY}\ndecision-makers: Data, Ops\n---\n# T\n"),
    ],
)
def test_accepting_changes_no_other_byte(moot, saved, before, after):
    rest = "\n## Context\n\nThe café’s  menu   \n\twas “wrong” again, and nobody ended this line"
    path = write("doc/adr/0001-t.md", saved(before + rest))
    assert moot("record", "accept", "1", "--by", "Data", "--by", "Ops", "--json").json["status"] == "accepted"
    assert path.read_bytes() == saved(after + rest)


def test_the_folder_is_found_from_below_and_only_records_are_listed(moot, monkeypatch):
    write(".git/HEAD", "")
    write(".adr-dir", "design/log\r\n")
    write("design/log/ADR-002_b.md", nygard(2, "Second", "Rejected"))
    write("design/log/web/ADR-010_c.md", nygard(10, "Tenth", "Accepted"))
    for other in ("README.md", "0000-template.md", "ADR-002_picture.png"):
        write(f"design/log/{other}", "# Other\n")
    monkeypatch.chdir(write("src/app/main.py", "").parent)
    assert moot("record", "list", "--json").json["records"] == [
        {"number": 2, "path": "design/log/ADR-002_b.md", "title": "Second", "status": "rejected"},
        {"number": 10, "path": "design/log/web/ADR-010_c.md", "title": "Tenth", "status": "accepted"},
    ]


def test_nothing_outside_the_repository_is_listed(moot, tmp_path, monkeypatch):
    outside = write(tmp_path / "elsewhere/0001-a.md", nygard(1, "Private", "Accepted"))
    write("repo/.git/HEAD", "")
    monkeypatch.chdir("repo")
    write("docs/adr/README.md", "").with_name("0001-a.md").symlink_to(outside)
    assert moot("record", "list", "--json").json["records"] == []
    write(".adr-dir", "../elsewhere")
    refused = moot("record", "list")
    assert refused.code == 2 and "outside the repository" in refused.stderr


def test_a_number_must_name_one_record(moot):
    write("docs/adr/0001-a.md", nygard(1, "A", "Proposed"))
    write("docs/adr/0001-b.md", nygard(1, "B", "Superseded by 2"))
    assert "share the number 1" in moot("record", "accept", "1").stderr
    assert "no record 9" in moot("record", "accept", "9").stderr
    assert "has been superseded" in moot("record", "accept", "docs/adr/0001-b.md").stderr
    assert moot("record", "accept", "docs/adr/0001-a.md").code == 0
