import json
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.settings import load_settings, thaw_settings

TOML = """# 项目设置：每个角色使用的模型
concurrency = 2
timeout = 20
token_budget = 2000
max_cost = 2.5

[roles]
writer = "qwen:from-file"
reviewer = "qwen:from-file"
"""


def test_flags_beat_the_environment_which_beats_dotenv_which_beats_the_file(monkeypatch):
    Path("moot.toml").write_text(TOML, encoding="utf-8")
    Path(".env").write_text("MOOT_CONCURRENCY=3\nMOOT_TIMEOUT=30\nexport MOOT_TOKEN_BUDGET='3000'\n")
    monkeypatch.setenv("MOOT_CONCURRENCY", "4")
    monkeypatch.setenv("MOOT_TIMEOUT", "40")

    settings = load_settings(concurrency=5, timeout=None, role_models={"writer": "qwen:from-flag"})

    names = ("concurrency", "timeout", "token_budget", "max_cost")
    assert [getattr(settings, name) for name in names] == [5, 40, 3000, 2.5]
    assert [settings.origins[name] for name in names] == ["flag", "environment", ".env", "moot.toml"]
    assert settings.role_models == {"writer": "qwen:from-flag", "reviewer": "qwen:from-file"}


def test_a_key_selects_no_provider_and_a_blank_variable_is_unset(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-in-the-environment")
    monkeypatch.setenv("MOOT_MODEL", " ")
    assert load_settings().model == "embedded"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_files_as_windows_saves_them(encoding):
    Path("moot.toml").write_text(TOML, encoding=encoding, newline="\r\n")
    Path(".env").write_text("DASHSCOPE_API_KEY=sk-saved\n", encoding=encoding, newline="\r\n")
    settings = load_settings()
    assert settings.concurrency == 2
    assert settings.keys["DASHSCOPE_API_KEY"].get_secret_value() == "sk-saved"


def test_a_virtual_environment_called_dotenv_and_a_blank_file_are_no_settings():
    Path(".env").mkdir()
    Path("moot.toml").write_text("\n")
    assert load_settings().model == "embedded"


def test_dotenv_cannot_splice_a_key_into_a_url(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    Path(".env").write_text("MOOT_BASE_URL=http://127.0.0.1:1/${OPENAI_API_KEY}\n")
    assert "sk-secret" not in load_settings().base_url


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("model = ", "not valid TOML"),
        ('modle = "x"', "no setting 'modle'"),
        ('api_key = "sk-secret"', "Keys belong in the environment"),
        ("concurrency = 0", "concurrency in moot.toml"),
        ("timeout = nan", "timeout in moot.toml"),
        ("roles = 3", "a table"),
        ("[model]\nname = 1", "one value"),
        ('[prices."a:b"]\ninput = 1', "prices.a:b.output in moot.toml cannot be used: it is missing"),
        ('[endpoints.x]\nkey_variable = "sk-secret"', "endpoints.x.key_variable"),
        ('base_url = "localhost:8000"', "such as http://"),
        ('base_url = "http://localhost:port"', "base_url in moot.toml"),
        ('base_url = "https://me:sk-secret@localhost/v1"', "no password"),
    ],
)
def test_an_unusable_file_gets_one_line_without_its_secrets(text, named):
    Path("moot.toml").write_text(text)
    with pytest.raises(InputError, match=named) as caught:
        load_settings()
    assert "\n" not in str(caught.value) and "sk-secret" not in str(caught.value)


def test_an_error_names_the_flag_or_the_variable(monkeypatch):
    with pytest.raises(InputError, match="--token-budget cannot"):
        load_settings(token_budget=-1)
    monkeypatch.setenv("MOOT_TIMEOUT", "soon")
    with pytest.raises(InputError, match="MOOT_TIMEOUT cannot"):
        load_settings()


def test_a_pasted_completions_url_is_cut_back_to_its_base():
    assert (
        load_settings(base_url="http://localhost:1/v1/chat/completions/").base_url == "http://localhost:1/v1"
    )


def test_a_run_keeps_its_settings_and_takes_todays_key_and_prices(monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "sk-yesterday")
    Path("moot.toml").write_text("[endpoints.custom]\ncontext_tokens = 9000\n")
    frozen = json.dumps(
        load_settings(model="custom:a", base_url="http://localhost:1", token_budget=9).frozen()
    )
    assert "sk-yesterday" not in frozen
    monkeypatch.setenv("MOOT_API_KEY", "sk-today")
    monkeypatch.setenv("MOOT_MODEL", "custom:b")
    Path("moot.toml").write_text('[prices."custom:a"]\ninput = 1\noutput = 2\n')

    thawed = thaw_settings(json.loads(frozen), token_budget=90, model=None)

    assert (thawed.model, thawed.base_url, thawed.token_budget) == ("custom:a", "http://localhost:1", 90)
    assert thawed.endpoints["custom"].model_dump(exclude_unset=True) == {"context_tokens": 9000}
    assert thawed.keys["MOOT_API_KEY"].get_secret_value() == "sk-today"
    assert thawed.prices["custom:a"].output == 2
