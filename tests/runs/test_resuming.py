"""A resumed run finds a finished call by its step, however the prompt is worded by then."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests.support.scripts import PRD, SCOPE, sound_prd

PERSONA = "You have been told something new."


def kill_after_last(task):
    """Leave what a kill would have: the calls are on record, and their turn is not."""
    [folder] = Path(".moot/runs").iterdir()
    lines = (folder / "trace.jsonl").read_bytes().splitlines(keepends=True)
    contents = [json.loads(line)["content"] for line in lines]
    last = max(
        at for at, content in enumerate(contents) if content["type"] == "call" and content["task"] == task
    )
    (folder / "trace.jsonl").write_bytes(b"".join(lines[: last + 1]))
    for result in folder.glob("result.*"):
        result.unlink()
    return folder, Counter(content["task"] for content in contents[last + 1 :] if content["type"] == "call")


@pytest.mark.parametrize(("job", "task"), [(SCOPE, "research"), (SCOPE, "decide"), (PRD, "module")])
def test_a_changed_prompt_pays_for_nothing_twice(moot, endpoint, job, task):
    sound_prd(endpoint)
    first = moot(*job).json
    folder, unpaid = kill_after_last(task)
    inputs = json.loads((folder / "inputs.json").read_bytes())
    inputs["roles"] = {role: {"persona": PERSONA} for role in first["models"]}
    (folder / "inputs.json").write_text(json.dumps(inputs))
    endpoint.requests.clear()

    resumed = moot("resume", "last", "--json").json

    assert endpoint.requests and all(PERSONA in seen.text for seen in endpoint.requests)
    assert Counter(seen.task for seen in endpoint.requests) == unpaid
    assert (resumed["status"], resumed["usage"]["calls"]) == ("complete", first["usage"]["calls"])
