"""YAML files as people type them."""

from pathlib import Path

import pytest

from engine.checks.load import load_checklist
from engine.errors import InputError
from engine.jobs.brief_file import read_brief
from engine.kinds.registry import project_roles
from engine.kinds.review.rulings_file import read_rulings


def write(text, name="brief.yaml"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "text",
    [
        "Do we fix crash #97 first?",
        "Merge #3 and #4, or neither",
        "先修复 #97 还是先上线？",
        "Move alerts to #ops-night or keep mail",
        "Raise the # of seats?",
        "Close ticket # 55",
        "Is it late? #97 says so",
        "Port it to C# or F#",
        *["yes", "No", "off", "1.10", "0123", "0x1F", "1e3", "1_000", "12:30", "2027-01-05", ".inf", "="],
    ],
)
def test_a_value_is_the_whole_text(text):
    brief = read_brief(write(f"question: {text}\noptions:\n  - {text}\n  - Wait\n"))
    assert brief == {"text": text, "options": [text, "Wait"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("must: [Under £8,500, No downtime]", ["Under £8,500", "No downtime"]),
        ("must: [$1,250,000.50 at most,Safe]", ["$1,250,000.50 at most", "Safe"]),
        ("must: [9,000, ₹1,20,000, 预算3,500元]", ["9,000", "₹1,20,000", "预算3,500元"]),
        ("must: [Fix #97, Live by May 3, 2027, Q1,Q2]", ["Fix #97", "Live by May 3, 2027", "Q1", "Q2"]),
        ("must: [100, 200]  # seats", ["100", "200"]),
        ("must:\n  - Fix crash\n    #97 before\n    launch", ["Fix crash #97 before launch"]),
        ("must:\n  - Fix crash #97  # from support\n  #- Old\n  #2 is gone", ["Fix crash #97"]),
        (
            "must: #2 limits\n- Safe # agreed\n- Cheap  #agreed\n- Fast #todo: define",
            ["Safe", "Cheap", "Fast"],
        ),
        ("must:\n- Be safe. #agreed\n- 'Cheap' #1", ["Be safe.", "Cheap"]),
    ],
)
def test_lists_keep_their_entries_whole_and_drop_comments(text, expected):
    assert read_brief(write(text))["must"] == expected


def test_a_weight_keeps_its_comment_and_its_name():
    brief = read_brief(
        write("criteria:\n  cost: 3 #1 for us\n  Risk #2: 1\nlang: zh #2nd\nwords: 500 #short")
    )
    assert brief == {"criteria": {"cost": 3, "Risk #2": 1}, "lang": "zh", "words": 500}
    assert read_brief(write("criteria: {cost: 3,2027 plan: 1}"))["criteria"] == {"cost": 3, "2027 plan": 1}


@pytest.mark.parametrize(
    ("line", "mended", "key", "value"),
    [
        ("question: Vote: ship or wait?", 'question: "Vote: ship or wait?"', "text", "Vote: ship or wait?"),
        ("question: #97 first?", 'question: "#97 first?"', "text", "#97 first?"),
        ('question: "Pro" or not?', 'question: "\\"Pro\\" or not?"', "text", '"Pro" or not?'),
        ("question: [Beta] ship?", 'question: "[Beta] ship?"', "text", "[Beta] ship?"),
        ("must: [Safe?, Plan B: wait]", 'must: ["Safe?", "Plan B: wait"]', "must", ["Safe?", "Plan B: wait"]),
        *[
            (f"must:\n- {text}", f'- "{text}"', "must", [text])
            for text in ["Plan B: wait", "note: soon", "#97 fixed", "#ops told", ">5", "> 99% up",
                         "*Not* late",
                         "@ana agrees", "!urgent fix", "`make` passes", "null"]
        ],
    ],
)  # fmt: skip
def test_an_error_names_the_line_and_shows_quotes_that_work(line, mended, key, value):
    lines = ["name: A", *line.split("\n")]
    with pytest.raises(InputError) as raised:
        read_brief(write("\n".join([*lines, "lang: en"])))
    assert str(raised.value).startswith(f"brief.yaml:{len(lines)}: ")
    assert str(raised.value).endswith(mended)
    assert read_brief(write("\n".join([*lines[:-1], mended])))[key] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("options: [100,200]", r":1: `100,200` may be one number or two"),
        ("must: [Under 1,5 s]", r":1: `1,5` may be one number or two"),
        ("criteria: {cost: 3, speed: 1,5}", r":1: `1,5` may be one number or two"),
        ("question：上线吗", r":1: .*`question: `"),
        ("question:Ship?\nlang: en", r":1: .*`question: `"),
        ("question:\u00a0Ship?\nlang: en", r":1: .*`question: `"),
        ("```yaml\nquestion: Ship?\n```", r":1: .*Delete the code fence"),
        ('sources: ["C:\\docs"]', r":1: .*single quotes"),
        ("must: " + "[" * 2000, "nested too deeply"),
    ],
)
def test_what_could_mean_two_things_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_brief(write(text))


def test_checklists_roles_and_rulings_are_read_alike():
    checklist = write(
        "name: team #ours\nextends: core #base\nstance: You closed incident #97\nchecks:\n"
        "- id: codes #1\n  question: Is a code shown? #reword\n  severity: minor #or major\n"
        "  rule:\n    terms: [404,500]\n    allow:\n    - error 404 #known\n",
        "team.yaml",
    )
    team = load_checklist(str(checklist))
    check = team.checks[-1]
    assert (team.name, team.stance) == ("team", "You closed incident #97")
    assert (check.id, check.question, check.severity) == ("codes", "Is a code shown?", "minor")
    assert (check.rule.terms, check.rule.allow) == (["404", "500"], ["error 404"])
    write("persona: You run the #ops channel\ntemperature: 0.2 #calm", "moot/roles/writer.yaml")
    assert project_roles(Path("moot"))["writer"] == {
        "persona": "You run the #ops channel",
        "temperature": 0.2,
    }
    write("rulings:\n- check: core.a\n  file: a.md\n  reason: Settled in #97", "moot/overruled.yaml")
    assert read_rulings(Path("moot"))[0].reason == "Settled in #97"
