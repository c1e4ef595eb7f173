"""Short, focused questions with worked examples: the only kind that a small model answers well."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from pydantic import BaseModel, ConfigDict, RootModel

from engine.checks.yaml_file import load_yaml
from engine.debate.desk import Desk
from engine.debate.gates import copied_text
from engine.debate.roles import ROLES_DIR, fill
from engine.debate.schema import Reply, Schema, record
from engine.kinds.small.statements import stems
from engine.models.request import Request
from engine.records.transcript import strings_in

Gate = Callable[[Reply], list[str]]

_LONGEST = 200
_CHARACTERS = rf"(?:[^._{{}}\n]|\.[0-9]){{8,{_LONGEST}}}"
_WORDS = f"[A-Z0-9]{_CHARACTERS}"
SENTENCE: Schema = {"type": "string", "pattern": rf"^{_WORDS}\.$"}
"""Without the pattern, a small model rambles, drifts into snake_case or nests JSON inside the string."""
REASONED = record(
    answer={"type": "string", "pattern": rf"^(?:{_WORDS}, so (?:yes|no)|(?:Yes|No), {_CHARACTERS})\.$"}
)
"""A reason that ends in its verdict. Asked for a bare yes or no, the model does little better than chance."""
_LEAKED_WORDS = 2


class Example(BaseModel):
    model_config = ConfigDict(extra="forbid")

    given: dict[str, object]
    reply: Reply


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid")

    system: str
    prompt: str
    max_tokens: int
    examples: list[Example] = []


@cache
def _tasks() -> dict[str, Task]:
    files = sorted((ROLES_DIR / "small").glob("*.yaml"))
    return {
        name: task
        for path in files
        for name, task in load_yaml(path, RootModel[dict[str, Task]]).root.items()
    }


def question(role: str, name: str, schema: Schema, *, gate: Gate | None = None, **given: object) -> Request:
    """The task `name` of roles/small/. A reply that borrows from the examples is sent back."""
    task = _tasks()[name]
    prompt = fill(task.prompt, **given)
    replies = [text for example in task.examples for text in strings_in(example.reply)]
    # Words that an example's reply took from its own input are its subject, which must not carry over.
    subjects = stems(" ".join(strings_in([example.given for example in task.examples]))) & stems(
        " ".join(replies)
    )
    foreign = subjects - stems(prompt)

    def problems(reply: Reply) -> list[str]:
        written = {key: value for key, value in reply.items() if "enum" not in schema["properties"][key]}
        texts = strings_in(written)
        if len(foreign & stems(" ".join(texts))) >= _LEAKED_WORDS:
            return ["That is about the example. Answer the last question."]
        # At the pattern's limit, the grammar ends a sentence wherever it stands.
        if any(len(text) >= _LONGEST for text in texts):
            return ["That is too long. Write one short sentence."]
        return copied_text(written, replies) or (gate(reply) if gate else [])

    return Request(
        role=role, task=name, system=task.system, prompt=prompt, schema=schema, max_tokens=task.max_tokens,
        temperature=0, gate=problems, attempts=2,
        examples=[(fill(task.prompt, **given | e.given), json.dumps(e.reply)) for e in task.examples],
    )  # fmt: skip


def reasoned(reply: Reply) -> tuple[bool, str]:
    """The verdict and the reason in a `REASONED` reply."""
    reason, _, verdict = reply["answer"].removesuffix(".").rpartition(", so ")
    if verdict not in ("yes", "no"):
        # Sometimes it insists on leading with the verdict.
        verdict, _, reason = reply["answer"].removesuffix(".").partition(", ")
    return verdict.lower() == "yes", f"{reason[0].upper()}{reason[1:]}."


async def insist(desk: Desk, request: Request) -> tuple[Reply, bool]:
    """A reply from a speaker whose silence must stop the run, and whether its text is fit to show."""
    # With room for the longest text that a pattern allows, a model that loops still ends its reply.
    room = max(request.max_tokens, 2 * _LONGEST + 30)
    reply = await desk.insist(replace(request, gate=None, max_tokens=room))
    return reply, not (request.gate and request.gate(reply))


async def ask(desk: Desk, request: Request) -> Reply | None:
    """The reply, or None if none passed the gates."""
    answer = await desk.ask(request)
    return None if answer.problems else answer.value
