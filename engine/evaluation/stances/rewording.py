"""Ask a model to reword a check's question in the light of its errors."""

import json

from engine.checks.lint import quota_in
from engine.debate.roles import fill
from engine.evaluation.prompts import prompts
from engine.evaluation.stances.proposals import Proposal, Training
from engine.evaluation.stances.reviewing import ROLE, Model
from engine.models.request import Json, Request

_SHOWN = 8
_LONGEST_QUESTION = 400
_SCHEMA: Json = {
    "type": "object",
    "properties": {
        "reason": {"type": "string"},
        "question": {"type": "string", "minLength": 10, "maxLength": _LONGEST_QUESTION},
    },
    "required": ["reason", "question"],
    "additionalProperties": False,
}


async def reword(training: Training, model: Model) -> list[Proposal]:
    missed = [item.text[:300] for item in training.of("miss")][:_SHOWN]
    # No wording can silence a rule.
    flagged = [item.text[:300] for item in training.of("false_alarm") if not item.made_by("rule")][:_SHOWN]
    if not missed and not flagged:
        return []
    shown = {"question": training.check.question, "missed": missed, "wrongly_flagged": flagged}
    prompt = json.dumps(shown, ensure_ascii=False, indent=1)
    request = Request(ROLE, "reword", prompts().reword.system, prompt, _SCHEMA, 500, gate=_no_quota)
    answer = await model.caller.ask(request)
    if answer.value is None or answer.problems:
        return []
    question = " ".join(answer.value["question"].split())
    return [training.propose("reword the question", question=question)] if question else []


def _no_quota(reply: Json) -> list[str]:
    quota = quota_in(reply["question"])
    return [fill(prompts().reword.quota, quota=quota)] if quota else []
