import io
import re
import sys

import pytest
from rich.cells import cell_len

from engine.kinds.reports import print_result
from engine.safe import strip_controls
from tests.support import results

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def on_screen(monkeypatch):
    def show(result, **environment):
        for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
            monkeypatch.delenv(name, raising=False)
        for name, value in {"COLUMNS": "80", "TERM": "xterm", **environment}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "stdout", Terminal())
        print_result(result)
        return sys.stdout.getvalue()

    return show


@pytest.fixture
def piped(capsys):
    def show(result):
        print_result(result)
        return capsys.readouterr().out

    return show


def test_the_first_screen_of_a_decision_holds_the_whole_answer(on_screen):
    first = " ".join(COLOUR.sub("", on_screen(results.decision())).splitlines()[:24])
    expected = ["Decision: Postgres", "O2 major", "Why:", "Strongest dissent:", "What would reverse it"]
    positions = [first.index(text) for text in [*expected, "likelihood medium", "Mitigation: Replay"]]
    assert positions == sorted(positions)


@pytest.mark.parametrize(
    "build", [results.decision, results.revision, results.chinese_decision, results.article]
)
def test_a_narrow_terminal_is_respected(on_screen, build):
    assert max(map(cell_len, COLOUR.sub("", on_screen(build(), COLUMNS="40")).splitlines())) <= 40


def test_chinese_fills_its_lines_and_none_starts_with_a_comma(on_screen):
    result = results.chinese_decision()
    result.decision.would_reverse = ["第 1 " + "退款，" * 40]
    rows = [row for row in COLOUR.sub("", on_screen(result, COLUMNS="40")).splitlines() if "退款，" in row]
    assert "".join(rows).replace(" ", "").count("退款，") >= 40
    assert rows[-2].startswith("  ") and all(cell_len(row) >= 36 for row in rows[-6:-1])
    assert not any(row.lstrip().startswith("，") for row in rows)


def test_no_color_is_respected(on_screen):
    assert re.search(r"\x1b\[[0-9;]*3[1-7]m", on_screen(results.decision()))
    assert not re.search(r"\x1b\[[0-9;]*3[1-7]m", on_screen(results.decision(), NO_COLOR="1"))


def test_a_long_prd_is_a_digest_on_a_terminal(on_screen):
    shown = COLOUR.sub("", on_screen(results.large_prd(200)))
    assert len(shown.splitlines()) < 80
    assert "and 194 more" in shown
    assert "--out prd.md" in shown


def test_a_pipe_gets_the_whole_prd_as_plain_text(piped):
    text = piped(results.large_prd(200))
    assert "R200 (P0) The system refuses a reservation that overlaps another for the same tool." in text
    assert "  - Measure: No clash in the first six months." in text
    assert "\x1b" not in text and "**" not in text


def test_a_review_prints_as_a_compiler_would(piped):
    text = piped(results.review())
    assert (
        "docs/returns-spec.md:7: blocker [core.contradiction] "
        "The return window is 30 days here and 14 days under Policy.\n"
        "    | A customer can start a return within 30 days of delivery.\n"
        "    O1 upheld (arbiter): The two lines give different limits for the same thing.\n"
        "    See also lines: 12\n"
        "    Fix: Choose one window and state it once.\n"
    ) in text
    assert "docs/returns-spec.md: major [core.missing-non-goals]" in text
    later = [
        "not ready · Score: 4/10",
        "O1 upheld",
        "set aside",
        "O5 overruled",
        "Checks performed",
        "Strengths",
    ]
    positions = [text.index(part) for part in later]
    assert positions == sorted(positions)


def test_an_incomplete_review_says_so_before_its_findings(piped):
    result = results.review().model_copy(
        update={"status": "incomplete", "error": "No reply.", "review": None}
    )
    assert piped(result).startswith("This result is incomplete: No reply. To go on")


@pytest.mark.parametrize("build", results.BUILDERS)
def test_hostile_text_cannot_drive_the_terminal(on_screen, build):
    shown = on_screen(results.hostile(build()), COLUMNS="200")
    assert not re.search("[\x00\x07\x1b\u202e]", COLOUR.sub("", shown))
    assert "[bold]rich[/]" in shown


def test_a_pipe_that_cannot_hold_chinese_still_gets_the_result(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True))
    print_result(results.chinese_decision())
    assert b"OPT2" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]8;;http://x.invalid\x1b\\link\x1b]8;;\x07", "link"),
        ("\x1b]0;never ended", "]0;never ended"),
        ("a\r\nb\rc\td\x08", "a\nb\nc\td"),
        ("half \ud83d, 家庭 👨\u200d👧", "half , 家庭 👨\u200d👧"),
    ],
)
def test_controls_go_and_text_stays(text, kept):
    assert strip_controls(text) == kept
