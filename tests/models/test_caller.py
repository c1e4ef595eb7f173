import json
from pathlib import Path

import pytest

from engine.errors import BudgetError, InputError, ModelError, StorageError
from engine.models.request import Answer
from engine.records.events import Rejection
from tests.support.asking import GOOD, Session, request
from tests.support.endpoint import Wire, http_error

LONG_PROMPT = "The vans leave at six. " * 500 + "Reply in JSON."


def must_be_minor(value):
    return [] if value["severity"] == "minor" else ["A typo is no blocker."]


def test_a_gates_problem_goes_back_with_the_reply_and_a_resume_repeats_nothing(endpoint):
    endpoint.on(reply=lambda seen: GOOD if "no blocker" in seen.prompt else None)
    session = Session()
    asking = request(gate=must_be_minor, examples=[("Like so?", "Like so.")])

    assert session.ask(asking) == Answer(GOOD, [])

    first, second = session.calls()
    assert [message["role"] for message in first.messages] == ["system", "user", "assistant", "user"]
    assert second.messages[:-1] == [*first.messages, {"role": "assistant", "content": first.reply}]
    assert session.of_type(Rejection) == [
        Rejection(task="judge", call_key=first.key, problems=["A typo is no blocker."])
    ]
    assert session.ask(asking, model="custom:another") == Answer(GOOD, [])
    assert (len(endpoint.requests), len(session.events)) == (2, 3)


def test_a_call_is_on_record_before_its_gate_sees_it(endpoint):
    session, recorded = Session(), []
    session.ask(request(gate=lambda _: recorded.append(len(session.calls())) or []))
    assert recorded == [1]


def test_spent_attempts_give_the_last_valid_reply_with_its_own_problems(endpoint):
    endpoint.on(reply="Sorry.")
    endpoint.on(reply={"severity": "blocker"}, times=1)
    answer = Session().ask(request(gate=must_be_minor))
    assert (answer.value["severity"], answer.problems) == ("blocker", ["A typo is no blocker."])
    assert len(endpoint.requests) == 3


def test_a_new_sample_gets_fresh_calls(endpoint):
    endpoint.on(reply="", times=3)
    session = Session()
    assert session.ask() == session.ask() == Answer(None, ["The reply was blank."])
    assert session.ask(request(sample=1)).problems == []
    assert len(endpoint.requests) == 4


def test_a_repaired_reply_does_not_pass_for_an_empty_one(endpoint):
    endpoint.on(reply=json.dumps(GOOD | {"facts": []})[:-1])
    assert Session().ask(request(trust_repaired=lambda value: bool(value["facts"]))).value is None
    assert Session().ask().value["facts"] == []


@pytest.mark.parametrize(
    ("partial", "rooms"), [('{"reason": "The', [4396, 4696, 5296]), ("", [4396, 12588, 28972])]
)
def test_a_cut_off_reply_gets_more_room(partial, rooms, endpoint):
    endpoint.on(reply=Wire(content=partial, finish_reason="length"), times=2)
    assert Session().ask().problems == []
    assert [seen.max_tokens for seen in endpoint.requests] == rooms


def test_lone_surrogates_in_a_prompt_or_a_reply_break_nothing(endpoint):
    endpoint.on(reply='{"reason": "\ud83d', times=1)
    session = Session()
    assert session.ask(request(prompt="Judge caf\udce9, in JSON.")).problems == []
    assert all(event.model_dump_json() for event in session.events)


def test_a_prompt_that_cannot_fit_is_not_sent(endpoint):
    Path("moot.toml").write_text('[profiles."custom:scripted"]\ncontext_tokens = 2048')
    with pytest.raises(ModelError, match=r"reviewer's prompt.*2,048 of custom:scripted.*context_tokens"):
        Session().ask(request(prompt=LONG_PROMPT))
    assert endpoint.requests == []


def test_asking_again_leaves_out_a_reply_that_would_not_fit(endpoint):
    Path("moot.toml").write_text('[profiles."custom:scripted"]\ncontext_tokens = 4096')
    endpoint.on(reply={"reason": "Late. " * 600}, times=1)
    assert Session().ask(request(prompt=LONG_PROMPT)).problems == []
    assert len(endpoint.requests[1].messages) == 2 and "at most 200" in endpoint.requests[1].prompt


@pytest.mark.parametrize(("model", "counted"), [("ollama:a", 1500), ("custom:a", 2048)])
def test_a_truncated_prompt_stops_the_run_and_its_reply_is_never_used(model, counted, endpoint):
    endpoint.on(reply=Wire(usage={"prompt_tokens": counted, "completion_tokens": 9}), times=1)
    session, flags = Session(), {"model": model, "base_url": endpoint.url}
    with pytest.raises(ModelError, match=f"read only {counted:,} tokens.*OLLAMA_CONTEXT_LENGTH"):
        session.ask(request(prompt=LONG_PROMPT), **flags)
    assert session.ask(request(prompt=LONG_PROMPT), **flags).problems == []
    assert (len(session.calls()), session.warnings) == (2, [])


def test_an_implausible_count_is_a_warning(endpoint):
    endpoint.on(reply=Wire(usage={"prompt_tokens": 700, "completion_tokens": 9}))
    session = Session()
    session.ask(request(prompt=LONG_PROMPT))
    assert "may have truncated" in session.warnings[0]


def test_calls_run_together_up_to_the_limit(endpoint):
    endpoint.delay = 1
    Session().ask_together([request(sample=sample) for sample in range(24)], concurrency=20)
    assert endpoint.peak_in_flight == 20


def test_queued_calls_are_called_off_by_a_bad_key(endpoint):
    endpoint.on(reply=http_error(401))
    with pytest.raises(ModelError):
        Session().ask_together([request(sample=sample) for sample in range(9)], concurrency=2)
    assert len(endpoint.requests) == 2


def test_no_call_is_paid_for_once_the_journal_is_full(endpoint):
    class Full(Session):
        def record(self, event):
            raise StorageError("No space left.")

    with pytest.raises(StorageError):
        Full().ask_together([request(sample=sample) for sample in range(9)], concurrency=2)
    assert len(endpoint.requests) == 2


def test_a_budget_counts_calls_in_flight_and_those_before_a_resume(endpoint):
    endpoint.on(reply=Wire(usage={"prompt_tokens": 20, "completion_tokens": 280}))
    session, requests = Session(), [request(sample=sample) for sample in range(6)]
    for _ in range(2):
        with pytest.raises(BudgetError, match=r"1,000 is spent: 900 are used.*--token-budget"):
            session.ask_together(requests, token_budget=1000)
        assert len(endpoint.requests) == 3
    session.ask_together(requests, token_budget=2000)
    assert len(endpoint.requests) == 6


def test_calls_wait_for_claims_that_go_unused(endpoint):
    answers = Session().ask_together([request(sample=sample) for sample in range(6)], token_budget=700)
    assert [answer.problems for answer in answers] == [[]] * 6


def test_a_budget_holds_without_reported_usage(endpoint):
    endpoint.on(reply=Wire(usage=None))
    session = Session()
    with pytest.raises(BudgetError):
        session.ask_together([request(sample=sample) for sample in range(20)], token_budget=600)
    assert 1 < len(session.calls()) < 8
    assert session.calls()[0].prompt_tokens is None and "did not report" in session.warnings[0]


def test_a_cost_budget_prices_earlier_calls_too(endpoint):
    endpoint.on(reply=Wire(usage={"prompt_tokens": 20, "completion_tokens": 280}))
    session = Session()
    session.ask()
    Path("moot.toml").write_text('[prices."custom:new"]\ninput = 0\noutput = 1000')
    with pytest.raises(InputError, match="prices of custom:scripted"):
        session.ask(request(sample=1), model="custom:new", max_cost=0.5)
    Path("moot.toml").write_text('[prices."custom:scripted"]\ninput = 0\noutput = 1000')
    with pytest.raises(BudgetError, match=r"\$0.2800 is used.*--max-cost"):
        session.ask(request(sample=1), max_cost=0.5)
    assert session.ask(request(sample=1), max_cost=0.6).problems == []
