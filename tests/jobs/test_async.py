import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest

import engine
from tests.support.endpoint import Wire
from tests.support.scripts import NOTHING, sound_prd

QUESTION, OPTIONS = "Roll out the scanners now?", ["Now", "Later"]


@pytest.fixture(autouse=True)
def content_reviewer(endpoint):
    endpoint.on("reviewer", "review", NOTHING)


def test_every_job_can_be_awaited_at_once(endpoint):
    sound_prd(endpoint)
    Path("spec.md").write_text("# Scanning\n\nDrivers scan each parcel.\n")

    async def all_of_them():
        results = await asyncio.gather(
            engine.adecide(QUESTION, options=OPTIONS),
            engine.aprd("Let drivers scan parcels"),
            engine.awrite("article", "Scanning parcels"),
            engine.areview("spec.md"),
        )
        return [*results, await engine.arevise(results[0].run_id, "The contract starts in May.")]

    results = asyncio.run(all_of_them())
    assert [(result.kind, result.status) for result in results] == [
        (kind, "complete") for kind in ("decision", "prd", "article", "review", "decision")
    ]
    assert results[4].parent_run_id == results[0].run_id


def test_the_stream_gives_each_turn_and_then_the_result():
    async def listen():
        return [item async for item in engine.stream(engine.adecide, QUESTION, options=OPTIONS)]

    *turns, result = asyncio.run(listen())
    assert " ".join(turn.action for turn in turns) == "research reckon draft review rule decide structure"
    assert isinstance(turns[0], engine.Turn) and result.decision.options == OPTIONS


def test_closing_the_stream_stops_the_run_and_a_resume_pays_for_nothing_twice(endpoint):
    endpoint.on("writer", reply=Wire(travel="hang"), times=1)

    async def leave_early():
        async with aclosing(engine.stream(engine.adecide, QUESTION, options=OPTIONS)) as turns:
            await anext(turns)
            while not endpoint.asked("writer"):
                await asyncio.sleep(0.01)
        assert engine.show("last").stop_reason == "interrupted"
        return await engine.aresume("last")

    assert asyncio.run(leave_early()).status == "complete"
    assert len(endpoint.asked("researcher")) == 1


def test_a_timeout_reaches_the_caller_and_leaves_a_run_to_resume(endpoint):
    endpoint.on("writer", reply=Wire(travel="hang"))

    async def impatient():
        async with asyncio.timeout(None) as limit:
            watcher = engine.Watcher(on_stage=lambda who, *_: "writer" in who and limit.reschedule(0))
            await engine.adecide(QUESTION, options=OPTIONS, watcher=watcher)

    with pytest.raises(TimeoutError):
        asyncio.run(impatient())
    assert engine.show("last").stop_reason == "interrupted"


def test_unusable_input_is_raised_from_the_stream():
    async def listen():
        return [item async for item in engine.stream(engine.adecide, " ")]

    with pytest.raises(engine.InputError, match="question is empty"):
        asyncio.run(listen())


def test_a_blocking_function_works_inside_a_running_loop():
    async def notebook():
        return engine.decide(QUESTION, options=OPTIONS)

    assert asyncio.run(notebook()).status == "complete"
