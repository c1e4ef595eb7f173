"""Patches as a diff, in the file, and as SARIF fixes."""

import json
from pathlib import Path

import pytest

from tests.support.findings import finding

TEXT = "# 借用\n\n会员可以借用工具七天，逾期收费。\nStaff charges a fee."
PATCHES = [
    finding("L3", "用词不一。", "逾期收费", "逾期罚款"),
    finding("L4", "Verb.", "Staff charges", "Staff charge"),
]
FIXED = TEXT.replace("收费", "罚款").replace("charges", "charge")
KEY = "sk-" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL"


@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        ("", "utf-8", "\n"),
        ("\ufeff", "utf-8", "\r\n"),
        ("\ufeff", "utf-16-be", "\r"),
        ("\ufeff", "utf-16-le", "\r\n"),
        ("", "gb18030", "\n"),
    ],
)
def test_every_other_byte_is_kept(review, moot, monkeypatch, mark, encoding, end):
    def saved(text):
        bold = "会员" if encoding == "gb18030" else "\x1b[1m会员\x1b[0m"
        text = text.replace("会员", bold).replace("Staff", "St\u202aaff")
        return (mark + text.replace("\n", end)).encode(encoding)

    monkeypatch.setenv("MOOT_ENCODING", "gb18030")
    real = Path("real.md")
    real.write_bytes(saved(TEXT))
    real.chmod(0o640)
    Path("twin.md").hardlink_to(real)
    Path("spec.md").symlink_to(real)
    review(PATCHES)
    shown = moot("fix", "last")
    assert "-Staff charges a fee.\n" in shown.stdout and "+会员可以借用工具七天，逾期罚款。\n" in shown.stdout
    assert real.read_bytes() == saved(TEXT)
    assert moot("fix", "last", "--write").code == 0
    assert Path("twin.md").read_bytes() == saved(FIXED)
    assert Path("spec.md").is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_a_changed_file_is_refused_and_applied_patches_are_named(review, moot):
    Path("spec.md").write_text(TEXT)
    review(PATCHES)
    moot("fix", "last", "--only", "o2", "--write")
    assert Path("spec.md").read_text() == TEXT.replace("charges", "charge")
    again = moot("fix", "last", "--write")
    assert again.code == 2 and "already has the patches of O2 applied" in again.stderr
    Path("spec.md").write_text(TEXT + " More.")
    changed = moot("fix", "last", "--write")
    assert changed.code == 2 and "has changed since" in changed.stderr
    assert Path("spec.md").read_text() == TEXT + " More."
    assert "no finding O9" in moot("fix", "last", "--only", "O9").stderr


def test_of_overlapping_patches_the_more_urgent_is_applied(review, moot):
    Path("spec.md").write_bytes(b"One red box, one lid.\r\nStray line\r\nEnd\r\n")
    review([
        finding("L1", "Colour.", "red", "blue", severity="minor"),
        finding("L1", "Thing.", "red box", "crate"),
        finding("L1", "Cover.", "lid.", "lid.\nNo key."), finding("L2", "Stray.", "Stray line", ""),
    ])  # fmt: skip
    assert "O1 is left out, since it overlaps that of O2" in moot("fix", "last", "--write").stderr
    assert Path("spec.md").read_bytes() == b"One crate, one lid.\r\nNo key.\r\nEnd\r\n"


def test_a_key_is_neither_shown_nor_overwritten(review, moot):
    Path("spec.md").write_text(f"Use {KEY} for teh calls.\nSend {KEY} too.\n")
    review(
        [finding("L1", "Typo.", "teh", "the"), finding("L2", "A key.", "[masked key] too", "it")],
        "--out",
        "a.sarif",
    )
    done = moot("fix", "last", "--write")
    assert KEY not in done.stdout and "O2 is left out, since it touches a key" in done.stderr
    assert Path("spec.md").read_text() == f"Use {KEY} for the calls.\nSend {KEY} too.\n"
    assert '"fixes"' not in Path("a.sarif").read_text()


def test_sarif_fixes_replace_whole_lines(review):
    Path("spec.md").write_text(TEXT)
    review([*PATCHES, finding("L1", "Which?")], "--out", "a.sarif")
    results = json.loads(Path("a.sarif").read_text())["runs"][0]["results"]
    changes = [fix["artifactChanges"][0] for result in results for fix in result.get("fixes", [])]
    assert [change["replacements"] for change in changes] == [
        [{"deletedRegion": {"startLine": n}, "insertedContent": {"text": FIXED.split("\n")[n - 1]}}]
        for n in (3, 4)
    ]
