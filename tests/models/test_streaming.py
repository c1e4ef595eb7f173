import json

import pytest

from engine.errors import ModelError
from engine.records.events import Fault
from tests.support.asking import GOOD, Session
from tests.support.endpoint import Wire, http_error

REPLY = GOOD | {"reason": "迟到 data: two weeks."}
USAGE = {"prompt_tokens": 40, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 30}}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def pieces(reply=REPLY):
    text = json.dumps(reply, ensure_ascii=False)
    return [chunk(content=text[start : start + 5]) for start in range(0, len(text), 5)]


@pytest.fixture
def short_silence(monkeypatch):
    monkeypatch.setattr("engine.models.routes._SECONDS_A_CALL", 0.5)


@pytest.mark.parametrize(
    "ending",
    [[chunk("stop"), {"choices": [], "usage": USAGE}, "data: [DONE]"], [chunk("stop") | {"usage": USAGE}]],
    ids=["usage apart", "usage in the last chunk"],
)
def test_a_stream_gives_its_text_its_usage_and_its_finish_reason(ending, endpoint):
    endpoint.on(reply=Wire([": waiting", chunk(reasoning_content="Hm {"), *pieces(), *ending]))
    session = Session()
    assert session.ask().value == REPLY
    [call], [seen] = session.calls(), endpoint.requests
    assert (call.finish_reason, call.prompt_tokens, call.cached_tokens) == ("stop", 40, 30)
    assert (seen.body["stream"], seen.body["stream_options"]) == (True, {"include_usage": True})


def test_a_reply_that_keeps_coming_outlasts_the_usual_timeout(endpoint, short_silence):
    endpoint.on(reply=Wire([*pieces(), chunk("stop")], pause=0.06))
    session = Session()
    assert session.ask().value == REPLY
    assert session.calls()[0].seconds > 0.5


def test_comments_that_keep_the_line_open_are_silence(endpoint, short_silence):
    endpoint.on(reply=Wire([chunk(content="{"), *[": waiting"] * 200], pause=0.05), times=1)
    session = Session()
    session.ask()
    assert session.of_type(Fault)[0].cause == "no whole reply in 0.5 s"


def test_the_users_own_timeout_is_for_the_whole_call(endpoint):
    endpoint.on(reply=Wire([chunk(content=" ")] * 500, pause=0.02))
    with pytest.raises(ModelError, match=r"no whole reply in 0\.2 s"):
        Session().ask(timeout=0.2)


def test_a_server_that_ignores_stream_has_the_whole_timeout_for_its_one_body(endpoint, short_silence):
    endpoint.delay = 0.7
    assert Session().ask(timeout=30).problems == []
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (Wire(pieces()[:3]), "connection dropped"),
        (Wire([*pieces()[:3], {"error": {"message": "Overloaded"}}]), "Overloaded"),
        (http_error(504, "Request timed out", "timeout_error"), "timed out"),
        (http_error(400, "Unrecognized request argument: stream_options"), "stream_options"),
    ],
)
def test_a_broken_or_refused_stream_is_tried_again_and_never_used(wire, cause, endpoint):
    endpoint.on(reply=wire, times=1)
    session = Session()
    assert session.ask().problems == [] and len(session.calls()) == 1
    assert cause in session.of_type(Fault)[0].cause
    assert endpoint.requests[1].body["stream"] is (cause != "stream_options")
