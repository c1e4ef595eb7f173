"""A batch that release ff5042a began goes on with its own runs."""

from pathlib import Path

from tests.compatibility.stored import RUNS


def test_the_same_job_resumes_its_run_and_is_then_skipped(moot, endpoint):
    first = moot("batch", "jobs.jsonl").json
    assert (first["run_id"], first["status"]) == (RUNS["batch"], "complete")
    endpoint.reset()
    assert (moot("batch", "jobs.jsonl").json["run_id"], endpoint.requests) == (RUNS["batch"], [])


def test_another_model_or_a_changed_source_is_another_job(moot):
    assert moot("batch", "jobs.jsonl", "-m", "custom:other").json["run_id"] != RUNS["batch"]
    Path("sources/notes.md").write_text("A licence costs $5,000 a year.\n")
    assert moot("batch", "jobs.jsonl").json["run_id"] != RUNS["batch"]
