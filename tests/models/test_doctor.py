from pathlib import Path

from tests.support.endpoint import http_error


def test_doctor_says_where_each_setting_came_from_and_shows_no_key(moot, endpoint):
    Path("moot.toml").write_text('concurrency = 3\nendpoints.custom.extra_body.token = "sk-in-a-body"')
    Path(".env").write_text("MOOT_API_KEY=sk-in-dotenv")

    outcome = moot("doctor", "--timeout", 9)

    rows = [line.split() for line in outcome.stdout.splitlines()]
    assert outcome.code == 0 and len(endpoint.requests) == 1
    for row in ("concurrency 3 (moot.toml)", "timeout 9.0 (flag)", "model custom:scripted (environment)",
                "project_dir moot (default)", "MOOT_API_KEY set (.env)"):  # fmt: skip
        assert row.split() in rows
    assert "custom:scripted (default): ok" in outcome.stdout and "sk-in" not in outcome.stdout


def test_doctor_tries_every_model_though_some_fail(moot, endpoint):
    endpoint.on(reply=lambda seen: {"absent": http_error(404), "chatty": "Hello!"}.get(seen.body["model"]))
    cast = ("writer=custom:absent", "reviewer=qwen:qwen-plus", "arbiter=custom:chatty")

    outcome = moot("doctor", "--json", *(f"--role-model={entry}" for entry in cast))

    errors = [probe["error"] for probe in outcome.json["models"]]
    assert outcome.code == 3 and errors[0] is None
    assert "model's name" in errors[1] and "DASHSCOPE_API_KEY" in errors[2] and "not in JSON" in errors[3]


def test_doctor_does_not_take_a_url_without_a_model_for_the_embedded_one(moot, endpoint):
    outcome = moot("doctor", "-m", "embedded:smollm2-135m", "--base-url", endpoint.url)
    assert outcome.code == 3 and "-m custom:NAME" in outcome.stdout
