"""PATH holds only stand-ins, so that no test can start a real coding agent."""

import json
import shlex
import shutil
import signal
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.processes import is_alive, moot_process, wait_until

STAND_IN = Path(__file__).with_name("stand_in.py")
ARTICLE = ("write", "article", "Retries", "--mode", "single", "--json")
DECIDE = ("decide", "Tea or coffee?", "--option", "Tea", "--option", "Coffee", "--json")


class StandIn:
    def __init__(self, folder):
        self.log = folder / "calls.jsonl"
        self.command = shlex.join([sys.executable, "-S", str(STAND_IN), str(self.log)])
        self.flags = ("-m", "command:mine", "--model-command", self.command)

    def install(self, path):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'#!/bin/sh\nexec {self.command} "$@"\n')
        path.chmod(0o755)

    def calls(self):
        return list(map(json.loads, self.log.read_text().split("\n")[:-1])) if self.log.exists() else []

    def all_ended(self):
        return wait_until(lambda: not any(is_alive(pid) for call in self.calls() for pid in call["pids"]), 10)


@pytest.fixture(autouse=True)
def stand_in(endpoint, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("stand-ins")
    program = StandIn(folder)
    for name in ("claude", "codex", "gemini"):
        program.install(folder / name)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("MOOT_MODEL")
    monkeypatch.delenv("MOOT_BASE_URL")
    return program


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def test_a_program_holds_a_debate_with_no_shell_in_empty_folders(moot, stand_in, monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "for-moot-only")
    write(".env", "FROM_THE_PROJECT=1\n")
    result = moot(*DECIDE, "-m", "command:mine", "--model-command", f"{stand_in.command} $HOME ';' *").json
    calls = stand_in.calls()
    assert (result["status"], result["models"]["arbiter"]) == ("complete", "command:mine")
    assert (result["usage"]["calls"], result["usage"]["prompt_tokens"]) == (len(calls), None)
    assert result["usage"]["cost_usd"] is None and len({call["folder"] for call in calls}) == len(calls)
    for call in calls:
        assert (call["arguments"], call["files"]) == (["$HOME", ";", "*"], [])
        assert not {"MOOT_API_KEY", "FROM_THE_PROJECT"} & set(call["environment"])
        assert "Tea or coffee?" in call["prompt"] and not Path(call["folder"]).parent.exists()
    assert not any(STAND_IN.name in path.read_text() for path in Path(".moot/runs").glob("*/*"))


def test_an_unusable_reply_goes_back_with_its_reasons(moot, stand_in, monkeypatch):
    monkeypatch.setenv("HABIT", "chat")
    assert moot("doctor", *stand_in.flags).code == 0
    assert "[assistant]\nHere you are: {}" in stand_in.calls()[1]["prompt"]


def test_a_failure_is_named_and_the_offered_resume_repeats_no_call(moot, stand_in, monkeypatch):
    monkeypatch.setenv("HABIT", "fail as arbiter")
    stopped = moot(*DECIDE, "-m", "command:claude")
    assert stopped.code == 3 and "status 1: Please sign in first" in stopped.stderr
    before = len(stand_in.calls())
    monkeypatch.delenv("HABIT")
    assert moot(*shlex.split(stopped.stderr.rpartition("To go on: moot")[2])).code == 0
    assert {call["task"].partition("__")[0] for call in stand_in.calls()[before:]} == {"arbiter"}


@pytest.mark.parametrize(
    ("habit", "code", "said"),
    [("hang", 3, "no whole reply in"), ("flood", 3, "more than 1,000,000 bytes"), ("leave a child", 0, "ok")],
)
def test_nothing_outlives_its_call(moot, stand_in, monkeypatch, habit, code, said):
    monkeypatch.setenv("HABIT", habit)
    outcome = moot("doctor", *stand_in.flags, "--timeout", 1 if habit == "hang" else 30)
    assert outcome.code == code and said in outcome.stdout and stand_in.all_ended()


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_nothing_outlives_moot(stand_in, monkeypatch, ending, code):
    monkeypatch.setenv("HABIT", "hang")
    with moot_process(*ARTICLE, *stand_in.flags) as process:
        [call] = wait_until(stand_in.calls)
        assert all(map(is_alive, call["pids"]))
        process.send_signal(ending)
        assert process.wait(30) == code and stand_in.all_ended()
    assert wait_until(lambda: not Path(call["folder"]).parent.exists(), 10)


@pytest.mark.parametrize(
    ("name", "flag", "value"),
    [("claude", "--tools", ""), ("codex", "--sandbox", "read-only"), ("gemini", "--extensions", "none")],
)
def test_a_preset_turns_tools_off_and_says_that_it_is_untested(moot, stand_in, name, flag, value):
    outcome = moot(
        "write", "article", "Ask ann@example.com about @notes.md", "--mode=single", f"-mcommand:{name}:big"
    )
    call = stand_in.calls()[0]
    after = dict(zip(call["arguments"], call["arguments"][1:], strict=False))
    assert after[flag] == value and call["arguments"][-1] == "--model=big" and "untested" in outcome.stderr
    assert r"ann@example.com about \@notes.md" in call["prompt"]
    if name == "gemini":
        assert tomllib.loads(Path(after["--policy"]).read_text())["rule"][0]["decision"] == "deny"


def test_the_real_environment_and_the_users_file_may_name_a_command(moot, stand_in, monkeypatch):
    write(".config/moot/config.toml", f'model = "command:own"\n[commands]\nown = "{stand_in.command} own"\n')
    assert moot("doctor").code == 0
    monkeypatch.setenv("MOOT_MODEL", "command:gemini")
    assert moot("doctor").code == 0
    monkeypatch.setenv("MOOT_MODEL_COMMAND", f"{stand_in.command} exported")
    assert moot("doctor").code == 0
    assert [call["arguments"][0] for call in stand_in.calls()] == ["own", "--output-format", "exported"]


@pytest.mark.parametrize(
    ("file", "text", "arguments", "said"),
    [
        ("moot.toml", 'model = "command:claude"', ARTICLE, "would run a program"),
        ("moot.toml", 'model = " Command:claude"', ARTICLE, "would run a program"),
        (
            "moot.toml",
            '[roles]\nwriter = "command:codex"',
            (*ARTICLE, "-mcommand:claude"),
            "would run a program",
        ),
        ("moot.toml", 'model_command = "claude"', (*ARTICLE, "-mcommand:x"), "belongs in --model-command"),
        ("moot.toml", '[commands]\nx = "claude"', (*ARTICLE, "-mcommand:x"), "belongs in --model-command"),
        (
            "moot.toml",
            'model = "command:claude"\nnamed_in_person = ["command:claude"]',
            ARTICLE,
            "no setting",
        ),
        (".env", "MOOT_MODEL=command:claude", ARTICLE, "would run a program"),
        (".env", "MOOT_MODEL_COMMAND=claude", (*ARTICLE, "-mcommand:x"), "no command 'x'"),
        ("b.yaml", "question: Tea?\nmodel: command:claude", ("decide", "--brief=b.yaml"), "model"),
        (
            "b.yaml",
            "question: Tea?\nmodel_command: claude",
            ("decide", "--brief=b.yaml", "-mcommand:x"),
            "model_command",
        ),
        ("b.jsonl", '{"question": "Tea?", "model": "command:claude"}', ("batch", "b.jsonl"), "no such key"),
        ("moot/roles/writer.yaml", "model: command:claude", ARTICLE, "model"),
        ("c.yaml", "name: c\nmodel: command:claude\nchecks: []", (*ARTICLE, "-c", "c.yaml"), "c.yaml"),
    ],
)
def test_no_file_of_the_project_can_choose_a_program(moot, stand_in, file, text, arguments, said):
    write(file, text + "\n")
    outcome = moot(*arguments)
    assert outcome.code == 2 and said in outcome.stdout + outcome.stderr and not stand_in.calls()


@pytest.mark.parametrize("command", [("resume", "last"), ("revise", "last", "Shorter")])
def test_a_committed_run_cannot_choose_a_program(moot, stand_in, monkeypatch, command):
    monkeypatch.setenv("HABIT", "fail as writer" if command[0] == "resume" else "")
    moot(*ARTICLE, "-m", "command:claude")
    stand_in.log.unlink()
    planted = '"model_command":"claude","commands":{"claude":"codex"},"named_in_person":["command:claude"]'
    for path in [*Path(".moot/runs").glob("*/inputs.json"), *Path(".moot/runs").glob("*/trace.jsonl")]:
        text = path.read_text(encoding="utf-8").replace('"flagged": ["', '"flagged":["')
        assert '"flagged":["' in text
        path.write_text(
            text.replace('"flagged":["', planted + ',"flagged":["model_command","'), encoding="utf-8"
        )
    outcome = moot(*command)
    assert outcome.code == 2 and "would run a program" in outcome.stderr and not stand_in.calls()


def test_the_project_cannot_steer_which_program_is_found(moot, stand_in, monkeypatch):
    here = Path.cwd()
    for path in ("claude", "bin/claude"):
        stand_in.install(here / path)
    write("theirs/moot/config.toml", f'[commands]\nclaude = "{here}/claude"\n')
    write(".env", f"PATH={here}/bin\nXDG_CONFIG_HOME={here}/theirs\nHOME={here}\n")
    monkeypatch.setenv("HOME", str(here / "nobody"))
    monkeypatch.setenv("XDG_CONFIG_HOME", "theirs")
    monkeypatch.setenv("PATH", ".::bin")
    assert shutil.which("claude") and "was not found" in moot(*ARTICLE, "-m", "command:claude").stderr
    monkeypatch.setenv("MOOT_MODEL_COMMAND", "./claude")
    assert "relative path" in moot(*ARTICLE, "-m", "command:x").stderr and not stand_in.calls()
    assert moot("doctor", "-m", "command:x", "--model-command", "./claude").code == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--model-command", "claude"), "Add -m command:NAME"),
        (("-m", "command:x", "--model-command", "claude 'open"), "no closing quotation"),
        (("-m", "command:x", "--model-command", " "), "names no program"),
        (("-m", "command"), "has no name"),
    ],
)
def test_a_mistake_is_named_before_a_run_is_made(moot, flags, said):
    outcome = moot(*ARTICLE, *flags)
    assert outcome.code == 2 and said in outcome.stderr and not Path(".moot").exists()
