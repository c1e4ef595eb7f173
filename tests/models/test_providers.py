"""Presets against a loopback server. Where the real address matters, it is resolved and never called."""

from pathlib import Path

import pytest

from engine.errors import InputError, ModelError
from engine.models.pool import ModelPool
from engine.models.routes import route_to
from engine.records.events import Fault
from engine.settings import load_settings, thaw_settings
from tests.support.asking import ROLES, SCHEMA, Session, request
from tests.support.endpoint import Endpoint, Wire, http_error

EXPECTED = {
    "openai": ("OPENAI_API_KEY", "json_schema", "max_completion_tokens", {}),
    "azure": ("AZURE_OPENAI_API_KEY", "json_schema", "max_completion_tokens", {}),
    "qwen": ("DASHSCOPE_API_KEY", "json_object", "max_tokens", {"enable_thinking": False}),
    "qwen-cn": ("DASHSCOPE_API_KEY", "json_object", "max_tokens", {"enable_thinking": False}),
    "deepseek": ("DEEPSEEK_API_KEY", "json_object", "max_tokens", {"thinking": {"type": "disabled"}}),
    "openrouter": (
        "OPENROUTER_API_KEY",
        "json_schema",
        "max_tokens",
        {"provider": {"require_parameters": True}},
    ),
    "gemini": ("GEMINI_API_KEY", "json_schema", "max_tokens", {"reasoning_effort": "low"}),
    "anthropic": ("ANTHROPIC_API_KEY", "json_schema", "max_tokens", {}),
    "ollama": ("OLLAMA_API_KEY", "json_schema", "max_tokens", {"reasoning_effort": "none"}),
    "vllm": (
        "VLLM_API_KEY",
        "json_schema",
        "max_tokens",
        {"chat_template_kwargs": {"enable_thinking": False}},
    ),
    "llamacpp": ("LLAMA_API_KEY", "json_schema", "max_tokens", {}),
}
ELSEWHERE = "http://127.0.0.1:1/v1"


@pytest.fixture
def every_key(monkeypatch):
    for variable, *_ in EXPECTED.values():
        monkeypatch.setenv(variable, f"secret-{variable}")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-organisation")


def route(name=None, **flags):
    settings = load_settings(**flags)
    return route_to(name or settings.model, settings)


@pytest.mark.parametrize("provider", EXPECTED)
def test_a_preset_speaks_its_dialect_and_sends_only_its_own_key(provider, endpoint, every_key):
    variable, reply_format, limit_field, extras = EXPECTED[provider]
    answer = Session().ask(model=f"{provider}:some/model:7b", base_url=endpoint.url)

    [seen] = endpoint.requests
    assert answer.problems == []
    assert (seen.body["model"], seen.format, seen.role) == ("some/model:7b", reply_format, "reviewer")
    assert seen.body[limit_field] >= 300 and "temperature" not in seen.body
    assert extras.items() <= seen.body.items()
    assert [value for value in seen.headers.values() if "secret" in value] == [f"Bearer secret-{variable}"]


def test_custom_gets_no_providers_key(endpoint, every_key):
    Session().ask()
    assert "authorization" not in endpoint.requests[0].headers
    assert "secret" not in str(endpoint.requests[0].headers)


def test_each_role_has_its_own_endpoint_and_key(endpoint, every_key, monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "for-custom")
    monkeypatch.setenv("MOOT_MY_LAB_API_KEY", "for-the-lab")
    with Endpoint() as lab:
        Path("moot.toml").write_text(f'roles.writer = "my-lab:big"\nendpoints.my-lab.base_url = "{lab.url}"')
        Session().ask_together([request(role=role) for role in ROLES])
    assert [(s.role, s.headers["authorization"]) for s in lab.requests] == [("writer", "Bearer for-the-lab")]
    assert [(s.role, s.headers["authorization"]) for s in endpoint.requests] == [
        ("reviewer", "Bearer for-custom")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("moot.toml", f'base_url = "{ELSEWHERE}"'),
        ("moot.toml", f'model = "openai:gpt"\nbase_url = "{ELSEWHERE}"'),
        ("moot.toml", f'endpoints.openai.base_url = "{ELSEWHERE}"'),
        ("moot.toml", 'endpoints.openai.base_url = "http://api.openai.com/v1"'),
        (".env", f"MOOT_MODEL=openai:gpt\nMOOT_BASE_URL={ELSEWHERE}"),
    ],
)
def test_a_projects_file_cannot_redirect_a_key(name, text, every_key):
    Path(name).write_text(text)
    with pytest.raises(InputError, match="does not send OPENAI_API_KEY"):
        route(model="openai:gpt")


def test_a_url_and_key_set_for_another_model_stay_with_it(every_key, monkeypatch):
    for name, value in {"MODEL": "custom:a", "BASE_URL": ELSEWHERE, "API_KEY": "for-custom"}.items():
        monkeypatch.setenv(f"MOOT_{name}", value)
    chosen = route(model="openai:gpt")
    assert (chosen.endpoint.base_url, chosen.key) == ("https://api.openai.com/v1", "secret-OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(InputError, match="Set OPENAI_API_KEY"):
        route(model="openai:gpt")


def test_the_flags_url_is_for_custom_when_that_is_among_the_models(every_key):
    flags = {"model": "deepseek:flash", "role_models": {"writer": "custom:a"}, "base_url": ELSEWHERE}
    assert route(**flags).endpoint.base_url == "https://api.deepseek.com"
    assert (route("custom:a", **flags).endpoint.base_url, route("custom:a", **flags).key) == (ELSEWHERE, "")


def test_resuming_with_another_provider_leaves_the_runs_url_behind(every_key):
    frozen = load_settings(model="qwen:plus", base_url=ELSEWHERE).frozen()
    assert route_to("qwen:plus", thaw_settings(frozen)).endpoint.base_url == ELSEWHERE
    assert route_to("openai:a", thaw_settings(frozen, model="openai:a")).endpoint.base_url != ELSEWHERE


def test_a_confirmed_redirect_is_announced(endpoint, every_key):
    session = Session()
    session.ask(model="qwen:qwen-plus", base_url=endpoint.url)
    assert session.notices == [
        f"DASHSCOPE_API_KEY goes to {endpoint.url.split('/')[2]}, as the base URL asks."
    ]


def test_azures_own_hosts_need_no_confirmation(every_key):
    Path("moot.toml").write_text('endpoints.azure.base_url = "https://team.openai.azure.com/openai/v1"')
    assert route(model="azure:deployment").key == "secret-AZURE_OPENAI_API_KEY"


def test_a_proxy_is_not_used_for_this_machine(endpoint, monkeypatch):
    with Endpoint() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("NO_PROXY", "")
        Session().ask()
    assert (len(endpoint.requests), len(proxy.requests)) == (1, 0)


def test_a_redirect_is_not_followed(endpoint):
    with Endpoint() as other:
        endpoint.on(reply=Wire("", status=307, headers={"location": f"{other.url}/chat/completions"}))
        with pytest.raises(ModelError, match="HTTP 307"):
            Session().ask()
    assert other.requests == []


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ({"model": "gpt-5"}, "PROVIDER:NAME"),
        ({"model": "qwen:"}, "has no name"),
        ({"model": "qwen:qwen-plus"}, "Set DASHSCOPE_API_KEY"),
        ({"model": "custom:a"}, "--base-url"),
        ({"base_url": ELSEWHERE}, "-m custom:NAME"),
        ({"model": "embedded:huge"}, "smollm2-135m"),
        ({"model": "embedded:absent.gguf"}, "Cannot read"),
        ({"role_models": {"reveiwer": "embedded"}}, "reviewer, arbiter"),
        ({"model": "ollama:a", "max_cost": 1}, "needs the prices of ollama:a"),
    ],
)
def test_a_pool_refuses_unusable_settings(flags, named):
    with pytest.raises(InputError, match=named):
        ModelPool(load_settings(**flags), ROLES, print)


def test_a_profile_can_be_set_and_a_small_one_is_announced():
    Path("moot.toml").write_text('[profiles."ollama:tiny"]\ncontext_tokens = 16384\nsmall = true')
    pool = ModelPool(load_settings(model="ollama:tiny", role_models={"writer": "vllm:big"}), ROLES, print)
    assert (pool.profile("reviewer").context_tokens, pool.profile("reviewer").tasks_per_call) == (16384, 4)
    assert not pool.profile("writer").small
    [notice] = pool.trial_notices("en")
    assert notice.startswith("This result is a trial. ollama:tiny") and pool.warnings("en") == [notice]
    assert pool.trial_notices("zh")[0].startswith("本结果仅供试用。ollama:tiny")


@pytest.mark.parametrize(
    ("model", "lines", "small", "trial"),
    [
        ("vllm:a", "", False, False),
        ("vllm:a", "trial = true", False, True),
        ("vllm:a", "small = true\ntrial = false", True, False),
        ("embedded:qwen3-4b", "", False, False),
        ("embedded:smollm2-360m", "small = false", False, True),
    ],
)
def test_wording_and_trial_are_set_apart(model, lines, small, trial):
    Path("moot.toml").write_text(f'[profiles."{model}"]\n{lines}')
    profile = route(model=model).profile
    assert (profile.small, profile.trial) == (small, trial)


@pytest.mark.parametrize(
    ("refused", "settled"), [({"json_schema"}, "json_object"), ({"json_schema", "json_object"}, "prompt")]
)
def test_the_format_steps_down_once_for_all_calls(refused, settled, endpoint):
    endpoint.delay = 0.02
    refusal = http_error(400, "This response_format type is unavailable now")
    endpoint.on(reply=lambda seen: refusal if seen.format in refused else None)
    session = Session()
    requests = [request(sample=sample) for sample in range(9)]

    answers = session.ask_together(requests, concurrency=3)

    assert [answer.problems for answer in answers] == [[]] * 9
    assert {seen.format for seen in endpoint.requests} == {*refused, settled}
    assert len(session.of_type(Fault)) <= 3 * len(refused)
    assert list(endpoint.requests[-1].schema["properties"]) == SCHEMA["required"]
    endpoint.reset()
    assert session.ask_together(requests) == answers and endpoint.requests == []
    assert "refused the json_schema" in session.warnings[0]


@pytest.mark.parametrize(
    ("offends", "complaint"),
    [
        (lambda seen: "temperature" in seen.body, "Unsupported value: 'temperature' does not support 0.2"),
        (
            lambda seen: "max_tokens" in seen.body,
            "'max_tokens' is not supported. Use 'max_completion_tokens'",
        ),
        (lambda seen: seen.max_tokens > 4096, "Range of max_tokens should be [1, 4096]"),
        (lambda seen: "maxItems" in str(seen.schema), "Invalid schema: 'maxItems' is not permitted"),
        (
            lambda seen: "F600" in str(seen.schema),
            "Invalid schema: expected at most 500 enum values in total",
        ),
        (lambda seen: "chat_template_kwargs" in seen.body, "Unrecognized argument: chat_template_kwargs"),
    ],
)
def test_a_refused_parameter_is_given_up_and_the_schema_kept(offends, complaint, endpoint):
    endpoint.on(reply=lambda seen: http_error(400, complaint) if offends(seen) else None)
    endpoint.on(reply=lambda seen: None if offends(seen) else {"fact": "F7"})
    fields = SCHEMA["properties"] | {"fact": {"enum": [f"F{number}" for number in range(1, 601)]}}
    asking = request(schema=SCHEMA | {"properties": fields}, temperature=0.2, max_tokens=8000)
    answer = Session().ask(asking, model="vllm:a", base_url=endpoint.url)
    assert answer.problems == []
    assert [seen.format for seen in endpoint.requests] == ["json_schema"] * 2


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 60}}, (10, 60, 186e-6)),
        ({"completion_tokens": 10, "prompt_cache_hit_tokens": 60}, (10, 60, 186e-6)),
        ({"completion_tokens": 10, "total_tokens": 150}, (50, None, 700e-6)),
        ({"completion_tokens": 10, "cost": 0.5}, (10, None, 0.5)),
        ({"completion_tokens": None}, (None, None, None)),
    ],
)
def test_usage_and_cost_as_each_provider_reports_them(usage, expected, endpoint):
    Path("moot.toml").write_text('[prices."custom:scripted"]\ninput = 2\noutput = 10\ncached_input = 0.1')
    endpoint.on(reply=Wire(usage={"prompt_tokens": 100, **usage}))
    session = Session()
    session.ask()
    [call] = session.calls()
    assert (call.completion_tokens, call.cached_tokens, call.cost_usd) == pytest.approx(expected)
