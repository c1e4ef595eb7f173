"""The command line as a process: help, completion, pipes and signals."""

import json
import subprocess
import sys
import threading
from pathlib import Path

from tests.docs.reference import commands
from tests.support.endpoint import Wire
from tests.support.scripts import REPO, SCOPE


def test_every_command_s_help_has_an_example():
    for context in commands():
        assert context.command_path in context.get_help().partition("Example")[2], context.command_path


def run_python(code, **environment):
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(REPO)!r}); import cli; {code}"]
    return subprocess.run(command, capture_output=True, text=True, env=environment or None, check=True).stdout


def test_help_loads_nothing_heavy():
    loaded = run_python("sys.argv = ['moot', '--help']; cli.main(); print(*sys.modules)").split()
    assert not {"pydantic", "rich", "openai", "yaml"} & set(loaded)


def test_shell_completion_offers_commands_and_runs(moot):
    run_id = moot(*SCOPE).json["run_id"]
    complete = {"_MOOT_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    assert run_id in run_python("cli.main()", COMP_WORDS="moot show ", **complete)
    assert "review" in run_python("cli.main()", COMP_WORDS="moot rev", **complete | {"COMP_CWORD": "1"})


def test_shell_completion_finds_checklists_in_the_project_folder_that_is_set():
    Path("team/checklists").mkdir(parents=True)
    Path("team/checklists/support.yaml").write_text("extends: core\n")
    Path("moot.toml").write_text('project_dir = "team"\n')
    complete = {"_MOOT_COMPLETE": "bash_complete", "COMP_CWORD": "3"}
    assert "support" in run_python("cli.main()", COMP_WORDS="moot review -c su", **complete)


def start(*arguments):
    command = [sys.executable, REPO / "cli.py", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_reader_that_leaves_changes_neither_the_files_nor_the_exit_code(endpoint):
    with start(*SCOPE, "--out", "adr.md") as process:
        process.stdout.close()
        process.stderr.close()
    assert process.returncode == 0 and "status: proposed" in Path("adr.md").read_text(encoding="utf-8")


def test_sigterm_leaves_the_same_record_as_ctrl_c(endpoint):
    asked = threading.Event()
    endpoint.on("writer", reply=lambda _: asked.set() or Wire(travel="hang"))
    process = start(*SCOPE, "--out", "my adr.md")
    assert asked.wait(60)
    process.terminate()
    printed, said = process.communicate(timeout=60)
    assert (process.returncode, json.loads(printed)["stop_reason"]) == (130, "interrupted")
    assert said.endswith("--out 'my adr.md'\n")
