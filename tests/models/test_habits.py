"""What providers document of themselves, each imitated on loopback."""

import json
from pathlib import Path

import pytest

from engine.errors import InputError, ModelError
from engine.models.budget import estimate_prompt
from engine.models.health import list_settings
from engine.models.pool import ModelPool
from engine.models.routes import route_to
from engine.models.schemas import count_enum_values, count_properties
from engine.settings import load_settings, thaw_settings
from tests.support.asking import GOOD, ROLES, SCHEMA, Session, request
from tests.support.endpoint import Wire, http_error


@pytest.fixture(autouse=True)
def keys(isolated, monkeypatch):
    for provider in ("ANTHROPIC", "OPENAI", "GEMINI", "OPENROUTER", "AZURE_OPENAI", "DEEPSEEK"):
        monkeypatch.setenv(f"{provider}_API_KEY", "sk-not-to-be-shown")


def several(count, **changes):
    return [request(sample=sample, **changes) for sample in range(count)]


def thinker(tokens):
    return lambda seen: Wire(content="", finish_reason="length") if seen.max_tokens < tokens else None


@pytest.mark.parametrize("provider", ["anthropic", "custom", "ollama"])
def test_a_model_that_thinks_by_default_has_room_from_the_first_call(provider, endpoint):
    endpoint.on(reply=thinker(3000))
    assert Session().ask(model=f"{provider}:a", base_url=endpoint.url).problems == []
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize("shown", ["", '{"reason": "The'])
def test_room_that_thinking_needed_is_remembered(shown, endpoint):
    cut = Wire(content=shown, finish_reason="length", usage={"prompt_tokens": 20, "completion_tokens": 4396})
    endpoint.on(reply=lambda seen: cut if seen.max_tokens < 9000 else None)
    answers = Session().ask_together(several(4), concurrency=1)
    assert [answer.problems for answer in answers] == [[]] * 4 and len(endpoint.requests) == 5


def test_spare_room_to_think_gives_way_to_a_small_budget(endpoint):
    assert Session().ask(token_budget=1000).problems == []
    [seen] = endpoint.requests
    assert seen.max_tokens == 1000 - estimate_prompt(seen.messages)


def test_ollamas_default_context_is_warned_of_before_any_call():
    def warnings(lang="en", **flags):
        return ModelPool(load_settings(model="ollama:qwen3", **flags), ROLES, print).warnings(lang)

    for [warning] in (warnings(), warnings("zh")):
        assert all(word in warning for word in ("4,096", "OLLAMA_CONTEXT_LENGTH=8192", "context_tokens"))
    assert warnings() != warnings("zh") and warnings(context_tokens=8192) == []


@pytest.mark.parametrize(("price", "dollars"), [("", 2 * 10 + 2.5 * 60 + 30), ("cache_write = 4", 290)])
def test_cache_writes_are_priced(price, dollars, endpoint):
    Path("moot.toml").write_text(
        f'[prices."custom:scripted"]\ninput = 2\noutput = 0\ncached_input = 1\n{price}'
    )
    details = {"cached_tokens": 30, "cache_write_tokens": 60}
    endpoint.on(
        reply=Wire(usage={"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": details})
    )
    session = Session()
    session.ask()
    assert session.calls()[0].cost_usd == pytest.approx(dollars / 1e6)


def test_openrouters_upstream_cause_is_heeded_and_shown_without_the_key(endpoint):
    raw = json.dumps({"error": {"message": "json_schema is not available to sk-not-to-be-shown"}})
    refusal = Wire({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}, status=400)
    endpoint.on(reply=lambda seen: refusal if seen.format == "json_schema" else None)
    session = Session()
    assert session.ask(model="openrouter:a/b", base_url=endpoint.url).problems == []
    assert session.events[0].content.cause.endswith("error: json_schema is not available to [key]")


def test_an_endpoints_headers_are_sent_also_on_resume_and_never_shown_or_saved(endpoint):
    missing = http_error(400, "anthropic-workspace-id is required with this kind of key")
    endpoint.on(reply=lambda seen: None if "anthropic-workspace-id" in seen.headers else missing)
    flags = {"model": "anthropic:a", "base_url": endpoint.url}
    with pytest.raises(ModelError, match=r"headers under \[endpoints.anthropic\]"):
        Session().ask(**flags)
    Path("moot.toml").write_text('endpoints.anthropic.headers = { anthropic-workspace-id = "wrkspc_42" }')
    assert Session().ask(**flags).problems == []
    assert endpoint.requests[-1].headers["anthropic-workspace-id"] == "wrkspc_42"

    settings = load_settings(**flags)
    resumed = route_to("anthropic:a", thaw_settings(settings.frozen()))
    assert resumed.endpoint.headers["anthropic-workspace-id"].get_secret_value() == "wrkspc_42"
    endpoint.on(reply=http_error(400, "No workspace wrkspc_42"))
    with pytest.raises(ModelError) as caught:
        Session().ask(**flags)
    assert "wrkspc_42" not in f"{settings.frozen()} {list_settings(settings)} {resumed} {caught.value}"


@pytest.mark.parametrize("header", ['Host = "example.com"', '"a b" = "c"', 'a = "b\\nc"', 'a = "密"'])
def test_an_unusable_header_is_refused(header):
    Path("moot.toml").write_text(f"[endpoints.lab.headers]\n{header}", encoding="utf-8")
    with pytest.raises(InputError, match=r"endpoints\.lab\.headers"):
        load_settings()


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_an_answer_filed_under_reasoning_is_taken_only_if_it_is_wholly_json(field, endpoint):
    endpoint.on(reply=Wire(content="", message={field: json.dumps(GOOD)}))
    assert Session().ask().value == GOOD
    endpoint.on(reply=Wire(content="", message={field: f"Perhaps {json.dumps(GOOD)}"}))
    assert Session().ask().value is None


@pytest.mark.parametrize(
    ("model", "line", "sent"),
    [
        ("gemini:gemini-3.1-pro", "", None),
        ("openrouter:google/gemini-3-flash", "", None),
        ("gemini:gemini-2.5-pro", "", 0.2),
        ("gemini:gemini-3.1-pro", "temperature = 0", 0),
        ("vllm:qwen3-32b", "temperature = 0.7", 0.7),
        ("vllm:qwen3-32b", 'temperature = "default"', None),
    ],
)
def test_a_model_can_have_a_temperature_of_its_own(model, line, sent, endpoint):
    Path("moot.toml").write_text(f'[profiles."{model}"]\n{line}')
    Session().ask(request(temperature=0.2), model=model, base_url=endpoint.url)
    assert endpoint.requests[0].body.get("temperature") == sent


@pytest.mark.parametrize(
    ("message", "code", "remedy"),
    [
        (
            "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 36000.",
            "rate_limit_exceeded",
            "Limit 30000.*context_tokens",
        ),
        ("Your prepayment credits are depleted.", "RESOURCE_EXHAUSTED", "add credit"),
    ],
)
def test_a_429_that_waiting_cannot_cure_is_tried_once(message, code, remedy, endpoint):
    endpoint.on(reply=http_error(429, message, code))
    with pytest.raises(ModelError, match=remedy):
        Session().ask()
    assert len(endpoint.requests) == 1


def test_calls_that_overfill_a_shared_context_are_sent_again_singly(endpoint):
    endpoint.delay = 0.1
    full = http_error(500, "Context size has been exceeded.")
    endpoint.on(reply=lambda _: full if sum(seen.ended is None for seen in endpoint.requests) > 1 else None)
    session = Session()
    answers = session.ask_together(several(4), model="llamacpp:a", base_url=endpoint.url)
    assert [answer.problems for answer in answers] == [[]] * 4 and len(endpoint.requests) <= 7
    assert "Lower --concurrency" in session.warnings[0]
    endpoint.on(reply=full)
    with pytest.raises(ModelError, match="context_tokens"):
        Session().ask_together(several(2), model="llamacpp:a", base_url=endpoint.url)


@pytest.mark.parametrize(
    "refusal",
    [
        http_error(400, "System role not supported"),
        http_error(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        http_error(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        http_error(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
    ],
)
def test_a_refused_system_role_is_folded_into_the_first_message_for_good(refusal, endpoint):
    endpoint.on(reply=lambda seen: refusal if seen.messages[0]["role"] == "system" else None)
    Session().ask_together(several(2), concurrency=1)
    folded = [{"role": "user", "content": "You review.\n\nJudge the plan, in JSON."}]
    assert [seen.messages for seen in endpoint.requests[1:]] == [folded] * 2


def test_gemini_loses_long_enums_before_it_loses_the_schema(endpoint):
    refusal = http_error(400, "The schema produces a constraint that has too many states", "INVALID_ARGUMENT")
    endpoint.on(reply=lambda seen: refusal if count_enum_values(seen.schema) > 100 else {"fact": "F7"})
    fields = SCHEMA["properties"] | {"fact": {"enum": [f"F{number}" for number in range(206)]}}
    answer = Session().ask(
        request(schema=SCHEMA | {"properties": fields}), model="gemini:a", base_url=endpoint.url
    )
    assert answer.problems == [] and [seen.format for seen in endpoint.requests] == ["json_schema"] * 2
    assert endpoint.requests[1].choices("severity") == ["blocker", "minor"]


def test_too_many_properties_loosen_only_the_calls_that_have_them(endpoint):
    refusal = http_error(400, "Invalid schema for response_format: 174 parameters exceeds limit of 100.")
    endpoint.on(
        reply=lambda seen: (
            refusal if seen.format == "json_schema" and count_properties(seen.schema) > 100 else None
        )
    )
    wide = {"type": "object", "properties": {f"p{number}": {"type": "boolean"} for number in range(174)}}
    asked = [request(schema=wide), request(), request(schema=wide, sample=1)]
    Session().ask_together(asked, model="azure:a", base_url=endpoint.url, concurrency=1)
    assert [seen.format for seen in endpoint.requests] == ["json_schema", "json_object"] * 2


@pytest.mark.parametrize(
    ("complaint", "settled"),
    [
        ("max_tokens is too large: 20096. This model supports at most 8192 completion tokens.", 8192),
        ("max_tokens: 20096 > 8192, which is the most for claude-3-5-haiku-20241022", 8192),
        ("maxOutputTokens is 20096 but the range is from 1 (inclusive) to 8193 (exclusive)", 8192),
        ("`max_tokens` must be at most `8192`, which is less than the `context_window`", 8192),
        ("max_completion_tokens is too large", 5024),
    ],
)
def test_a_reply_limit_that_is_too_large_is_lowered_for_good(complaint, settled, endpoint):
    endpoint.on(reply=lambda seen: http_error(400, complaint) if seen.max_tokens > 8192 else None)
    Session().ask_together(
        several(2, max_tokens=16_000), model="openai:a", base_url=endpoint.url, concurrency=1
    )
    assert [seen.max_tokens for seen in endpoint.requests if seen.max_tokens <= 8192] == [settled] * 2
    assert [seen.max_tokens for seen in endpoint.requests].count(20096) == 1


def test_a_limit_is_fitted_to_the_context_that_the_server_states(endpoint):
    refusal = http_error(400, "This model's maximum context length is 8192 tokens. You requested more.")
    endpoint.on(reply=lambda seen: refusal if seen.max_tokens + len(seen.text) // 4 > 8192 else None)
    asked = [request(prompt="Judge the plan. " * 1000, max_tokens=16_000), request(max_tokens=16_000)]
    Session().ask_together(asked, concurrency=1)
    _, beside_long, beside_short = (seen.max_tokens for seen in endpoint.requests)
    assert 1000 < beside_long < 4192 and beside_short > 8000


@pytest.mark.parametrize(
    ("model", "context"),
    [
        ("anthropic:claude-opus-4-6", 1_000_000),
        ("anthropic:claude-opus-5-5", 1_000_000),
        ("anthropic:claude-sonnet-4-5-20250929", 200_000),
        ("openrouter:anthropic/claude-sonnet-4.6", 1_000_000),
        ("openai:gpt-5.4", 922_000),
        ("openai:gpt-5.4-mini", 272_000),
        ("openai:gpt-5.1-chat-latest", 128_000),
        ("openai:gpt-4o", 128_000),
        ("deepseek:deepseek-flash", 1_000_000),
        ("vllm:deepseek-v4-pro", 32_768),
    ],
)
def test_a_hosted_models_context_is_known_by_its_name(model, context):
    assert route_to(model, load_settings(model=model)).profile.context_tokens == context


def test_a_context_that_the_user_gives_wins_in_the_usual_order(monkeypatch):
    def context(model="openai:gpt-4.1", **flags):
        return route_to(model, load_settings(model=model, **flags)).window_tokens

    lines = [
        "endpoints.openai.context_tokens = 2000",
        "context_tokens = 3000",
        'profiles."openai:gpt-4.1".context_tokens = 4000',
    ]
    for count in (1, 2, 3):
        Path("moot.toml").write_text("\n".join(lines[:count]))
        assert context() == 1000 + 1000 * count
    monkeypatch.setenv("MOOT_CONTEXT_TOKENS", "500000")
    assert (context(), context(context_tokens=6000), context("embedded:qwen3-4b")) == (500_000, 6000, 32_768)
    with pytest.raises(InputError, match="--context-tokens cannot be used"):
        context(context_tokens=8)


def test_an_encoding_must_be_one_of_text():
    assert load_settings(encoding="shift_jis").encoding == "shift_jis"
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match=name):
            load_settings(encoding=name)
