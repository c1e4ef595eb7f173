import json
from pathlib import Path

from tests.support.endpoint import http_error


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


def test_a_bad_key_stops_a_batch_at_once_and_a_rerun_finishes_it(moot, endpoint):
    write_jobs(*({"question": f"Move to floor {floor}?"} for floor in range(6)))
    endpoint.on(reply=http_error(401, "Incorrect API key provided"))
    ran = moot("batch", "jobs/all.jsonl", "--concurrency", 1)
    assert (ran.code, len(endpoint.requests), len(list(Path(".moot/runs").glob("*/")))) == (3, 1, 1)
    assert ["Set MOOT_API_KEY" in line["error"] for line in lines_of(ran).values()] == [True] * 6
    assert "The batch stopped" in ran.stderr
    endpoint.reset()
    assert moot("batch", "jobs/all.jsonl").code == 0


def test_a_warning_about_the_model_comes_once_and_before_the_first_result(moot, endpoint):
    write_jobs({"question": "Move?"}, {"question": "Hire?"})
    ran = moot("batch", "jobs/all.jsonl", "-m", "ollama:a", "--base-url", endpoint.url)
    assert ran.stderr.count("OLLAMA_CONTEXT_LENGTH=8192") == 1
    assert ran.stderr.index("OLLAMA_CONTEXT_LENGTH") < ran.stderr.index("1 of 2 jobs")
