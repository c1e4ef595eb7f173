import json
import socket
import subprocess
import sys
import threading
from pathlib import Path

import jsonschema
import pytest

import engine
from tests.docs.reference import commands
from tests.support.endpoint import Wire, http_error
from tests.support.scripts import PRD, REPO, SCOPE

BAD_INPUT = [
    (("decide", "  "), "question is empty"),
    (("decide",), "question is empty"),
    (("decide", "-"), "question is empty"),
    (("decide", "Q?", "--option", "A"), "at least two"),
    (("decide", "Q?", "--option", "A", "--option", "A "), "twice"),
    (("decide", "Q?", "-s", "absent.md"), "absent.md"),
    (("decide", "Q?", "-s", "empty.md"), "empty.md"),
    (("decide", "Q?", "--criterion", "cost"), "NAME=WEIGHT"),
    (("decide", "Q?", "--criterion", "cost=-1"), "cost"),
    (("decide", "Q?", "--criterion", "cost=nan"), "cost"),
    (("decide", "Q?", "--rounds", "4"), "--rounds"),
    (("decide", "Q?", "-m", "nobody:x"), "nobody"),
    (("decide", "Q?", "-c", "absent"), "absent"),
    (("decide", "Q?", "--no-default-checklist"), "-c"),
    (("decide", "Q?", "--out", "empty.md"), "--force"),
    (("decide", "Q?", "-s", "good.json", "--out", "good.json", "--force"), "inputs"),
    (("batch", "empty.md"), "empty.md"),
    (("decide", "Q?", "--out", "x.pptx"), ".docx"),
    (("decide", "Q?", "--interactive"), "terminal"),
    (("decide", "Q?", "--web"), "SearXNG"),
    (("decide", "--brief", "typo.yaml"), "typo.yaml:2"),
    (("decide", "Q?", "--brief", "good.yaml"), "twice"),
    (("prd", "--brief", "good.yaml"), "belong to a decision"),
    (("write", "article", "T", "--words", "3"), "words"),
    (("review", "absent.md"), "absent.md"),
    (("show", "last"), "no runs"),
    (("schema", "banana"), "decision"),
    (("frobnicate",), "--help"),
]


@pytest.mark.parametrize(("arguments", "cause"), BAD_INPUT)
def test_bad_input_gets_one_line_and_costs_nothing(moot, endpoint, arguments, cause):
    Path("empty.md").touch()
    Path("typo.yaml").write_text("question: Q?\noptoins: [A, B]\n")
    Path("good.yaml").write_text("question: Q?\noptions: [A, B]\n")
    ran = moot(*arguments)
    assert (ran.code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1) and cause in ran.stderr
    assert not endpoint.requests and not list(Path().glob(".moot/runs/*"))


def test_a_misspelt_role_in_the_settings_is_refused_and_an_idle_one_is_not(moot):
    assert moot(*SCOPE, "--role-model", "architect=custom:other").code == 0
    Path("moot.toml").write_text('[roles]\nreveiwer = "custom:other"\n')
    ran = moot(*SCOPE)
    assert ran.code == 2 and "moot.toml names no role 'reveiwer'" in ran.stderr


def test_an_unreachable_endpoint_gets_one_line_and_a_run_that_resumes(moot, endpoint):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = moot(
            *SCOPE, "-q", "--out", "adr.md", "--base-url", f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        )
    assert (ran.code, ran.json["status"], ran.stderr.count("\n")) == (3, "incomplete", 1)
    assert moot("resume", "last", "--base-url", endpoint.url, "--out", "adr.md").code == 0


def test_a_yaml_brief_keeps_its_words_as_typed_and_flags_add_to_it(moot):
    Path("case").mkdir()
    Path("case/notes.md").write_text("Version 3.10 is supported until October.\n")
    Path("case/brief.yaml").write_text("question: Upgrade?\noptions: [yes, no, 3.10]\nsources: notes.md\n")
    brief = moot("decide", "--brief", "case/brief.yaml", "--option", "Later", "--json").json["brief"]
    assert (brief["options"], brief["sources"]) == (["yes", "no", "3.10", "Later"], ["case/notes.md"])


def test_a_text_brief_is_cited_at_its_own_lines(moot, endpoint):
    Path("brief.md").write_bytes("\ufeff\r\nShould we move?\r\n\r\nThe lease ends in May.\r\n".encode())
    endpoint.on("researcher", reply={"facts": ["F2"]})
    fact = moot("decide", "--brief", "brief.md", "--json").json["facts"][-1]
    assert (fact["source"], fact["line_start"], fact["quote"]) == ("brief", 4, "The lease ends in May.")


@pytest.mark.parametrize(("job", "part"), [(SCOPE, "decision"), (PRD, "prd")])
def test_results_fit_the_printed_schemas(moot, job, part):
    result = moot(*job).json
    jsonschema.validate(result, moot("schema", "result").json)
    jsonschema.validate(result[part], moot("schema", part).json)
    assert moot("show", "last", "--json").json == result


def test_the_python_api(endpoint):
    result = engine.decide("Buy or build?", options=["Buy", "Build"], rounds=1)
    assert isinstance(result.decision, engine.Decision) and engine.show("last") == result
    with pytest.raises(engine.InputError, match="optoins"):
        engine.decide("Buy or build?", optoins=["Buy"])
    assert all(getattr(engine, name) for name in engine.__all__)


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


def test_compare_says_whether_one_agent_was_enough(moot, endpoint):
    comparison = moot("compare", "Book tools", "--json", "--out", "compare.html").json
    assert comparison["single_was_enough"] and comparison["single"]["usage"]["calls"] == 1
    assert comparison["team"]["problems_caught"] > comparison["single"]["problems_caught"] == 0
    blind = [seen.prompt for seen in endpoint.asked("reviewer") if "prd.md" in seen.prompt]
    assert len(blind) == 2 and not any(comparison["team"]["run_id"] in prompt for prompt in blind)
    assert "single agent was enough" in Path("compare.html").read_text()
    endpoint.on("reviewer", "review", {"objections": []})
    endpoint.on("reviewer", "review", lambda seen: seen.fill(), times=1)
    assert "The team did better" in moot("compare", "Book tools").stdout


def write_jobs(*jobs):
    Path("jobs").mkdir(exist_ok=True)
    Path("jobs/notes.md").write_text("The lease ends in May.\n")
    Path("jobs/all.jsonl").write_text(
        "\n".join(job if isinstance(job, str) else json.dumps(job) for job in jobs)
    )


def lines_of(ran):
    return {line["batch_line"]: line for line in map(json.loads, ran.stdout.splitlines())}


def test_a_batch_isolates_failures_and_shares_one_limit(moot, endpoint):
    endpoint.delay = 0.1
    move = {"kind": "decision", "question": "Move?", "options": ["Go", "Stay"], "sources": ["notes.md"]}
    write_jobs(move, "{broken", move | {"options": ["Go"]}, "", move, {"kind": "article", "topic": "Leases"})
    ran = moot("batch", "jobs/all.jsonl", "--concurrency", 2)
    lines = lines_of(ran)
    assert {number: line["status"] for number, line in lines.items()} == {
        1: "complete", 2: "incomplete", 3: "incomplete", 5: "complete", 6: "complete",
    }  # fmt: skip
    assert (ran.code, endpoint.peak_in_flight) == (2, 2) and "Line 3" in lines[3]["error"]
    assert lines[1]["run_id"] != lines[5]["run_id"]


def test_a_rerun_of_a_batch_skips_what_finished_and_resumes_the_rest(moot, endpoint):
    write_jobs({"question": "Move?"}, {"question": "Hire?"})
    endpoint.on("arbiter", "record", lambda seen: http_error(400) if "Hire?" in seen.prompt else None)
    first = moot("batch", "jobs/all.jsonl")
    endpoint.reset()
    write_jobs({"question": "Hire?"}, {"question": "Move?"})
    second = moot("batch", "jobs/all.jsonl")
    assert (first.code, second.code, [seen.task for seen in endpoint.requests]) == (3, 0, ["record"])
    assert lines_of(second)[1]["run_id"] == lines_of(first)[2]["run_id"]


def test_odd_lines_stay_with_their_line_and_the_file_s_spelling_does_not_matter(moot, endpoint):
    sound = {"id": 7, "kind": "Decision", "question": "Move?", "must": None, "sources": "notes.md"}
    write_jobs({"question": "Q?", "cls": 1}, {"question": "Q?", "sources": ["a\0b"]}, [1], sound)
    first = lines_of(moot("batch", "jobs/all.jsonl"))
    assert [number for number, line in first.items() if line["status"] == "complete"] == [4]
    assert lines_of(moot("batch", Path("jobs/all.jsonl").resolve()))[4]["run_id"] == first[4]["run_id"]


def test_a_comparison_that_stopped_goes_on_without_paying_again(moot, endpoint):
    endpoint.on("arbiter", "summary", http_error(401), times=1)
    stopped = moot("compare", "Book tools", "--json")
    assert (stopped.code, stopped.json["status"]) == (3, "incomplete")
    endpoint.reset()
    assert moot("compare", "Book tools").code == 0
    assert [seen.task for seen in endpoint.requests] == ["summary", "review"]


def start(*arguments):
    command = [sys.executable, REPO / "cli.py", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_reader_that_leaves_changes_neither_the_files_nor_the_exit_code(endpoint):
    with start(*SCOPE, "--out", "adr.md") as process:
        process.stdout.close()
        process.stderr.close()
    assert process.returncode == 0 and "Status: Proposed" in Path("adr.md").read_text(encoding="utf-8")


def test_sigterm_leaves_the_same_record_as_ctrl_c(endpoint):
    asked = threading.Event()
    endpoint.on("writer", reply=lambda _: asked.set() or Wire(travel="hang"))
    process = start(*SCOPE, "--out", "my adr.md")
    assert asked.wait(60)
    process.terminate()
    printed, said = process.communicate(timeout=60)
    assert (process.returncode, json.loads(printed)["stop_reason"]) == (130, "interrupted")
    assert said.endswith("--out 'my adr.md'\n")
