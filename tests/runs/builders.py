"""Small records for the tests of runs."""

from datetime import UTC, datetime, timedelta

from engine.records.brief import Brief
from engine.records.entries import Entry
from engine.records.events import Call, Event, Spoke, Started, Stopped
from engine.records.evidence import Fact, Source
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, Turn
from engine.runs.store import create_run, new_run_id

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def make_inputs(text="Export invoices", *, must=(), notes="", kind="prd", **fields):
    fields = {"run_id": new_run_id(), "created_at": datetime.now(UTC), **fields}
    sources = [Source(name="brief", text=text + "\n"), Source(name="notes.md", text=notes)]
    brief = Brief(text=text, must=list(must), files=[text] if kind == "review" else [])
    return Inputs(kind=kind, brief=brief, sources=sources, **fields)


def event(content, sender="code", receiver="all", at=0.0):
    return Event(sender=sender, receiver=receiver, content=content, timestamp=NOON + timedelta(seconds=at))


def started(at=0.0, **fields):
    return event(Started(**fields), at=at)


def stopped(at=0.0, status="complete", stop_reason="converged", **fields):
    return event(Stopped(status=status, stop_reason=stop_reason, **fields), at=at)


def call(role="writer", key="k", *, at=0.0, seconds=1.0, reply="{}", **fields):
    fields = {"task": "draft", "prompt_tokens": 100, "completion_tokens": 20, **fields}
    messages = [{"role": "system", "content": "You write."}, {"role": "user", "content": "Draft it."}]
    content = Call(
        key=key,
        model="custom:m",
        messages=messages,
        reply=reply,
        finish_reason="stop",
        seconds=seconds,
        **fields,
    )
    return event(content, role, "code", at)


def spoke(speaker, action, *, at=0.0, notes=None, **fields):
    fields["entries"] = [
        Entry(type=tag, **(note if isinstance(note, dict) else {tag: note}))
        for tag, note in (notes or {}).items()
    ]
    return event(Spoke(turn=Turn(speaker=speaker, action=action, **fields)), speaker, at=at)


def fact(id, quote):
    return Fact(id=id, quote=quote, source="notes.md", line_start=1, line_end=1)


def element(id, statement, *, facts=(), type="requirement", **content):
    return Element(
        id=id, type=type, owner="writer", content={"statement": statement, **content}, facts=list(facts)
    )


def objection(id, target, problem="It cannot be tested.", **fields):
    fields = {"round": 1, "check": "core.vague-term", "severity": "major", "suggestion": "Say how.", **fields}
    return Objection(id=id, target=target, problem=problem, **fields)


def move(objection, by, action, text="Because.", **fields):
    return Move(objection=objection, by=by, action=action, text=text, **{"round": 1, **fields})


def stored(home, events=(), inputs=None):
    run = create_run(home, inputs or make_inputs())
    with run.writing() as trace:
        for item in events:
            trace.record(item)
    return run
