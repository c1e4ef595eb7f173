from pathlib import Path

import pytest

from tests.support.scripts import contesting, judging, raising

NO_NEWS = {"answered": [], "objections": []}


@pytest.fixture
def review(moot, endpoint):
    """`review(findings, *arguments)`: the JSON result of a review in which the reviewer raises these."""
    Path("team.yaml").write_text(
        "name: team\nstance: You are strict.\nchecks:\n"
        "  - {id: gap, severity: major, question: 'Is anything left out?'}\n"
        "  - {id: todo, severity: major, question: 'Any TODO?', rule_only: true,\n"
        "     rule: {kind: placeholder, terms: [TODO]}}\n"
    )
    endpoint.on("writer", "defend", contesting())
    for task in ("rule", "rule_on_new"):
        endpoint.on("arbiter", task, lambda seen: _fitted(judging(), seen))
    endpoint.on("reviewer", "follow_up", lambda seen: _fitted(NO_NEWS, seen))
    endpoint.on("reviewer", "merge", lambda seen: {name: [] for name in seen.schema["properties"]})

    def run(findings=(), *arguments, files=("spec.md",)):
        endpoint.requests.clear()
        endpoint.on("reviewer", "review", {"objections": []})
        if findings:
            endpoint.on(
                "reviewer",
                "review",
                lambda seen: raising(*findings)(seen) if "team.gap" in seen.prompt else None,
            )
        run.last = moot("review", *files, "--no-default-checklist", "-c", "team.yaml", "--json", *arguments)
        assert run.last.code in (0, 1), run.last.stderr
        return run.last.json

    return run


def _fitted(reply, seen):
    return {name: value for name, value in reply.items() if name in seen.schema["properties"]}
