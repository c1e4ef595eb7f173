"""The two requests of the comparison that are no part of a review: the plain call, and the blind judge."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Literal

from pydantic import BaseModel

from engine.checks.yaml_file import load_yaml
from engine.debate.prompt import fenced
from engine.debate.replies import Schema, object_schema
from engine.debate.roles import ROLES_DIR, fill
from engine.errors import ModelError
from engine.evaluation.bench.reviews.specs import Finding
from engine.models.caller import Caller
from engine.models.request import Json, Request
from engine.records.base import Record

ROLE = "reviewer"
"""The plain call has the reviewer's model. The judge takes the same seat, in a pool of its own."""
_TEXT: Schema = {"type": "string", "minLength": 1}


class _Prompts(BaseModel):
    system: str
    one_call: str
    judge: str


class Judged(Finding):
    id: str
    """What the judge knew it by."""
    grade: Literal["serious", "useful", "noise"]
    same_as: str | None
    gaps: list[str]


class _Findings(Record):
    findings: list[Finding]


@cache
def _prompts() -> _Prompts:
    return load_yaml(ROLES_DIR / "bench.yaml", _Prompts)


def _request(task: str, prompt: str, item: dict[str, Schema], max_tokens: int) -> Request:
    schema = object_schema({"findings": {"type": "array", "items": object_schema(item)}})
    return Request(ROLE, task, _prompts().system, prompt, schema, max_tokens)


def _plain_request(text: str) -> Request:
    prompt = fill(_prompts().one_call, document=fenced("document", text))
    return _request("one_call", prompt, {"where": _TEXT, "problem": _TEXT}, 16_000)


async def _ask(caller: Caller, request: Request) -> Json:
    answer = await caller.ask(request)
    if answer.value is None or answer.problems:
        cause = answer.problems[0].rstrip(".")
        raise ModelError(f"No usable reply to '{request.task}' ({cause}). Run the benchmark again to go on.")
    return answer.value


async def one_call(caller: Caller, text: str) -> list[Finding]:
    return _Findings.model_validate(await _ask(caller, _plain_request(text))).findings


def tokens_of_stored(text: str, findings: list[Finding]) -> int:
    """What the plain call would have spent on this reply, as UTF-8 bytes / 4."""
    request = _plain_request(text)
    reply = json.dumps(_Findings(findings=findings).model_dump(), ensure_ascii=False)
    return len((request.system + request.prompt + reply).encode(errors="replace")) // 4


async def judge(
    caller: Caller, text: str, gaps: Sequence[str], lists: Mapping[str, list[Finding]]
) -> dict[str, list[Judged]]:
    """Each list in its own order, with the judge's marks. The judge sees one list, shuffled."""
    places = [(side, index) for side, findings in lists.items() for index in range(len(findings))]
    if not places:
        return {side: [] for side in lists}
    # The same order at every run, so that a paid verdict is found again.
    Random(text).shuffle(places)
    ids = {place: f"N{number}" for number, place in enumerate(places, 1)}
    listed = {f"G{number}": gap for number, gap in enumerate(gaps, 1)}
    shown = (f"{key} ({lists[side][n].where}) {lists[side][n].problem}" for (side, n), key in ids.items())
    prompt = fill(
        _prompts().judge,
        document=fenced("document", text),
        gaps=fenced("gaps", "\n".join(f"{key} {gap}" for key, gap in listed.items())) if gaps else "",
        findings=fenced("findings", "\n".join(" ".join(line.split()) for line in shown)),
    )
    an_id = {"type": "string", "enum": list(ids.values())}
    item: dict[str, Schema] = {"id": an_id, "same_as": {"anyOf": [an_id, {"type": "null"}]}}
    item |= {"gaps": {"type": "array", "items": {"type": "string", "enum": list(listed)}}} if gaps else {}
    item["grade"] = {"type": "string", "enum": ["serious", "useful", "noise"]}

    def gate(reply: Json) -> list[str]:
        count = Counter(mark["id"] for mark in reply["findings"])
        wrong = [key for key in ids.values() if count[key] != 1]
        return [f"Mark each of these exactly once: {', '.join(wrong)}."] if wrong else []

    request = _request("judge", prompt, item, 1000 + 50 * len(ids))
    request.schema["properties"]["findings"]["minItems"] = len(ids)
    reply = await _ask(caller, replace(request, gate=gate, temperature=0))
    marks = {mark["id"]: {"gaps": [], **mark} for mark in reply["findings"]}
    return {
        side: [Judged(**finding.model_dump(), **marks[ids[side, n]]) for n, finding in enumerate(findings)]
        for side, findings in lists.items()
    }
