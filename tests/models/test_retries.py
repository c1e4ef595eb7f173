import socket

import pytest

from engine.errors import ModelError
from engine.records.events import Fault
from tests.support.asking import Session
from tests.support.endpoint import Wire, http_error

QUOTA = "You exceeded your current quota"


def gemini_error(status, message, **details):
    return Wire(
        f'[{{"error": {{"code": {status}, "message": "{message}", "details": {details}}}}}]'.replace(
            "'", '"'
        ),
        status=status,
    )


@pytest.mark.parametrize(
    "busy",
    [http_error(429, retry_after="0.3"), gemini_error(429, QUOTA, retryDelay="0.3s")],
    ids=["header", "body"],
)
def test_a_stated_wait_is_kept(busy, endpoint):
    endpoint.on(reply=busy, times=1)
    Session().ask()
    refused, accepted = endpoint.requests
    assert accepted.began - refused.began >= 0.3


@pytest.mark.parametrize(
    ("wire", "tries", "named"),
    [
        (http_error(503, "Overloaded\x1b[2J\nnow"), 5, "HTTP 503: Overloaded.* now. Try again later"),
        (Wire(travel="drop"), 5, "connection dropped"),
        (Wire({"choices": []}), 5, "no reply in the response"),
        (http_error(429), 8, "lower --concurrency"),
        (http_error(429, retry_after="3600"), 1, "Wait 3600 s"),
        (http_error(429, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), 1, "Wait"),
        (Wire("<html>Sign in</html>"), 3, "a web page.*/v1"),
        (http_error(400, "Unexpected field"), 1, "Unexpected field.*moot doctor"),
        (http_error(400, "This model's maximum context length is 8192 tokens"), 1, "context_tokens"),
        (http_error(402, "Insufficient Balance"), 1, "quota is spent"),
        (http_error(400, "Your credit balance is too low"), 1, "quota is spent"),
        (http_error(200, "No credit left", code=402), 1, "quota is spent"),
        (gemini_error(429, QUOTA, quotaId="GenerateRequestsPerDayPerProject"), 1, "quota is spent"),
        (gemini_error(400, "API key not valid. Please pass a valid API key."), 1, "Set MOOT_API_KEY"),
        (http_error(400, "Model Not Exist"), 1, "Check the model's name"),
        (Wire("<html>Not found</html>", status=404), 1, "and the address"),
    ],
)
def test_a_lasting_fault_ends_in_one_line_after_its_tries(wire, tries, named, endpoint):
    endpoint.on(reply=wire)
    session = Session()
    with pytest.raises(ModelError, match=f"reviewer got no reply from custom:scripted: .*{named}") as caught:
        session.ask()
    assert str(caught.value).isprintable()
    assert len(endpoint.requests) == len(session.of_type(Fault)) == tries


def test_dashscope_calls_its_rate_limit_a_quota(endpoint, monkeypatch):
    monkeypatch.setenv("DASHSCOPE_API_KEY", "sk-test")
    endpoint.on(reply=http_error(429, QUOTA, code="insufficient_quota"), times=1)
    assert Session().ask(model="qwen:qwen-plus", base_url=endpoint.url).problems == []


def test_dripping_bytes_do_not_outlast_the_timeout(endpoint):
    endpoint.on(reply=Wire(travel="drip"))
    with pytest.raises(ModelError, match=r"no whole reply in 0.1 s. Raise --timeout"):
        Session().ask(timeout=0.1)


def test_an_unreachable_endpoint_is_tried_twice(endpoint):
    session = Session()
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"cannot connect to {url}"):
            session.ask(base_url=url)
    assert len(session.of_type(Fault)) == 2


def test_an_echoed_key_reaches_neither_the_message_nor_the_journal(endpoint, monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "sk-do-not-show")
    endpoint.on(reply=lambda seen: http_error(401, f"Bad header {seen.headers['authorization']}"))
    session = Session()
    with pytest.raises(ModelError, match=r"Bearer \[key\]. Set MOOT_API_KEY"):
        session.ask()
    assert "sk-do-not-show" not in str(session.events)


def test_a_dummy_key_that_is_a_word_stays_in_replies(endpoint, monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "placeholder")
    endpoint.on(reply={"reason": "It is a placeholder."})
    assert Session().ask().value["reason"] == "It is a placeholder."
