"""A real AssistantAgent in a role's seat, with its own client to the scripted endpoint."""

import asyncio
import json
from pathlib import Path

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from pydantic import BaseModel

from engine.errors import BudgetError, InputError, ModelError
from engine.models.caller import Caller
from engine.models.pool import ModelPool
from engine.records.events import Fault, Rejection
from engine.settings import load_settings
from tests.support.asking import GOOD, ROLES, Session, request
from tests.support.endpoint import Wire, http_error, tool_call

pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
ABILITIES = dict.fromkeys(("vision", "function_calling", "json_output", "structured_output"), True)
USAGE = {"prompt_tokens": 100, "completion_tokens": 10}


async def look_up(team: str) -> str:
    """What a team has said."""
    return json.dumps(GOOD | {"reason": f"Only {team}'s tool says this."})


def agent_at(endpoint, tools=(look_up,), **options):
    client = OpenAIChatCompletionClient(
        model="own",
        base_url=endpoint.url,
        api_key="the-agents-key",
        max_retries=0,
        model_info={**ABILITIES, "family": "unknown"},
    )
    return AssistantAgent("auditor", client, tools=list(tools), **options)


def ask(session, agent, *requests, **flags):
    return session.ask_together(requests or [request()], {"reviewer": agent}, **flags)


@pytest.mark.parametrize("reflects", [True, False])
def test_an_agent_answers_after_its_tool_and_all_of_it_is_on_record(reflects, endpoint):
    Path("moot.toml").write_text('[prices."agent:auditor"]\ninput = 1\noutput = 10')
    endpoint.on(reply=Wire(content=GOOD, usage=USAGE))
    endpoint.on(reply=tool_call("look_up", usage=USAGE, team="billing"), times=1)
    session = Session()

    [answer] = ask(session, agent_at(endpoint, reflect_on_tool_use=reflects))

    [call] = session.calls()
    assert (answer.value, call.model) == (GOOD, "agent:auditor")
    assert (call.prompt_tokens, call.completion_tokens, call.cost_usd) == (200, 20, pytest.approx(400e-6))
    assert [message["role"] for message in call.messages] == ["user", "tool_call", "tool"]
    assert call.messages[1]["content"] == 'look_up({"team": "billing"})'
    assert "Only billing's tool" in call.messages[2]["content"]
    assert ask(session, agent_at(endpoint)) == [answer] and len(endpoint.requests) == 2


def test_a_gate_sends_an_agents_reply_back(endpoint):
    endpoint.on(reply=lambda seen: GOOD if "no blocker" in seen.prompt else {"severity": "blocker"})
    session = Session()
    gated = request(gate=lambda value: ["A typo is no blocker."] * (value["severity"] == "blocker"))
    assert ask(session, agent_at(endpoint), gated)[0].value == GOOD
    assert len(session.of_type(Rejection)) == 1


def test_an_agent_takes_one_request_at_a_time_and_remembers_none(endpoint):
    endpoint.delay = 0.02
    ask(Session(), agent_at(endpoint), *(request(sample=sample) for sample in range(3)))
    assert ([len(seen.messages) for seen in endpoint.requests], endpoint.peak_in_flight) == ([2] * 3, 1)


def test_other_roles_keep_their_model(endpoint):
    session = Session()
    ask(session, agent_at(endpoint), request(role="writer"))
    assert session.calls()[0].model == "custom:scripted"


def test_an_agents_tokens_count_against_the_budget(endpoint):
    endpoint.on(reply=Wire(usage={"prompt_tokens": 800, "completion_tokens": 100}))
    with pytest.raises(BudgetError, match="900 are used"):
        ask(Session(), agent_at(endpoint), request(), request(sample=1), token_budget=1000)


def test_a_resume_without_the_agent_says_so(endpoint):
    session = Session()
    ask(session, agent_at(endpoint))
    session.ask(request(sample=1))
    assert "agent:auditor held a seat" in session.warnings[0]


@pytest.mark.parametrize(
    ("wire", "tries", "named"),
    [
        (http_error(503), 5, "HTTP 503"),
        (Wire(travel="drop"), 5, "APIConnectionError"),
        (http_error(401, "Bad key the-agents-key"), 1, "401: its key was refused"),
        (Wire({"model": "own", "choices": []}), 1, "IndexError"),
    ],
)
def test_an_agents_failure_gets_the_usual_tries_and_one_line(wire, tries, named, endpoint):
    endpoint.on(reply=wire)
    session = Session()
    with pytest.raises(ModelError, match=f"from agent:auditor: .*{named}.*agent's own model client"):
        ask(session, agent_at(endpoint))
    assert len(endpoint.requests) == len(session.of_type(Fault)) == tries


def test_an_agent_with_a_reply_type_is_asked_again_after_invalid_json(endpoint):
    class Verdict(BaseModel):
        reason: str
        facts: list[str]
        severity: str

    endpoint.on(reply=json.dumps(GOOD))
    endpoint.on(reply="Sorry.", times=1)
    session = Session()
    assert ask(session, agent_at(endpoint, tools=(), output_content_type=Verdict))[0].value == GOOD
    assert session.calls()[0].reply == "Sorry."


async def stall() -> str:
    """Never ends."""
    await asyncio.Event().wait()


def test_a_tool_that_never_ends_meets_the_timeout(endpoint):
    endpoint.on(reply=tool_call("stall"))
    with pytest.raises(ModelError, match=r"no whole reply in 0.5 s \(after calling stall\). Raise --timeout"):
        ask(Session(), agent_at(endpoint, [stall]), timeout=0.5)


def test_cancelling_during_a_tool_call_ends_the_request_and_records_no_reply(endpoint):
    endpoint.on(reply=tool_call("work"))
    session = Session()

    async def run():
        working = asyncio.Event()

        async def work() -> str:
            """Never ends."""
            working.set()
            return await stall()

        async with ModelPool(load_settings(), ROLES, print, {"reviewer": agent_at(endpoint, [work])}) as pool:
            asking = asyncio.create_task(Caller(pool, session).ask(request()))
            await working.wait()
            asking.cancel()
            await asyncio.wait([asking], timeout=10)
            return asking.cancelled()

    assert asyncio.run(run()) and session.events == []


def test_an_agent_that_cancels_itself_is_an_ordinary_failure(endpoint):
    async def give_up(_):
        raise asyncio.CancelledError

    agent = agent_at(endpoint)
    agent.on_reset = give_up
    with pytest.raises(ModelError, match="cancelled itself"):
        ask(Session(), agent)


def test_only_an_agent_with_a_name_of_its_own_takes_an_open_seat(endpoint):
    for agents, named in [
        ({"arbiter": agent_at(endpoint)}, "researcher or reviewer"),
        ({"reviewer": look_up}, "not a function"),
        ({"reviewer": agent_at(endpoint), "researcher": agent_at(endpoint)}, "same name"),
    ]:
        with pytest.raises(InputError, match=named):
            ModelPool(load_settings(), ROLES, print, agents)
