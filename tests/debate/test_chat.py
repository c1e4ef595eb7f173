"""The debate lives in the chat's messages: nothing else says who speaks, or what a speaker knows."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

from autogen_agentchat.messages import StructuredMessage
from autogen_core import CancellationToken

from engine.debate.chat import Began, Debate, Failed, Selector, Speaker
from engine.debate.context import Action
from engine.kinds.registry import kind_of
from engine.records.entries import Title
from engine.records.transcript import Turn
from engine.runs.store import open_run
from tests.support.scripts import PRD, SCOPE, sound_prd


def held(moot, *job):
    assert moot(*job).code == 0
    run = open_run(Path(".moot"), "last")
    return run.inputs(), [StructuredMessage[Turn](source=turn.speaker, content=turn) for turn in run.turns()]


def test_any_start_of_the_thread_names_the_next_speaker_and_only_the_whole_ends_it(moot, endpoint):
    sound_prd(endpoint)
    for job in (SCOPE, PRD):
        inputs, thread = held(moot, *job)
        for length in reversed(range(len(thread))):
            selector = Selector(kind_of(inputs))
            assert selector.speaker(thread[:length]) == thread[length].source
            assert not selector.is_over(thread[:length])
        assert selector.is_over(thread)
        assert selector.is_over([*thread[:1], StructuredMessage[Failed](source="writer", content=Failed())])


def test_the_steps_of_a_stage_all_begin_before_the_first_is_delivered(moot, endpoint):
    sound_prd(endpoint)
    inputs, thread = held(moot, *PRD)
    selector, thread, speakers = Selector(kind_of(inputs)), thread[:2], []
    for _ in range(3):
        step = selector.due(thread)
        speakers.append(step.speaker)
        thread.append(StructuredMessage[Began](source=step.speaker, content=Began(step=step.key)))
    assert speakers == ["analyst", "architect", "analyst"]


def test_a_speaker_knows_what_it_was_sent_and_not_what_is_on_disk(moot, endpoint, monkeypatch):
    inputs, thread = held(moot, *SCOPE)

    async def echo(context):
        return Turn(entries=[Title(title=context.state.elements["OPT1"].content["case"])])

    monkeypatch.setattr("engine.debate.selector.REVIEW", Action("review", echo))
    thread = thread[: [message.content.action for message in thread].index("review")]
    thread[-1].content.elements[0].content["case"] = "Only in this message."
    kind, recorded = kind_of(inputs), []
    debate = Debate(
        kind,
        lambda state, step: SimpleNamespace(state=state, step=step, library=(), shown=set()),
        SimpleNamespace(record=recorded.append),
        lambda *_: None,
    )
    said = asyncio.run(Speaker("reviewer", debate, Selector(kind)).on_messages(thread, CancellationToken()))
    assert said.chat_message.content.entries == [Title(title="Only in this message.")]
    assert [event.content.turn for event in recorded] == [said.chat_message.content]
