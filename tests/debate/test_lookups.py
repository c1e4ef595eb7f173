import json
import re
from pathlib import Path

import pytest

from engine.evidence.library import Library
from tests.support.endpoint import http_error
from tests.support.filler import fill

ASK = ("decide", "Renew the kiln lease?", "--option", "Renew", "--option", "Move", "-s", "docs", "--json")
SMALL = ("--context-tokens", 16_000)
HOURS = "Task,Team,Hours\nGlaze,Studio,0.1\nFire,Studio,0.2\nShip,Depot,7\n"


def write(name, text):
    Path("docs").mkdir(exist_ok=True)
    Path("docs", name).write_text(text, encoding="utf-8")


def minutes(count):
    write("minutes.txt", "\n\n".join(f"Minute {n}: the canteen rota was agreed." for n in range(count)))


def looking(*lookups):
    return json.dumps({"lookups": list(lookups)})


def table(row, **asked):
    return {"tool": "table", "row": row, "where": [], "sum": None, "by": None} | asked


@pytest.fixture
def buried():
    minutes(4000)
    write(
        "zinc.txt",
        "Ottoline recanted, as her solicitor had long been urging her to.\n\n"
        "Make it 9,100, excluding whatever surcharges apply.\n",
    )


def test_sources_that_fit_open_every_prompt_though_nothing_is_picked(moot, endpoint):
    minutes(50)
    endpoint.on("researcher", reply={"facts": []})
    moot(*ASK)
    assert {seen.role for seen in endpoint.requests} == {"researcher", "writer", "reviewer", "arbiter"}
    assert len({seen.prompt.partition("</data>")[0] for seen in endpoint.requests}) == 1
    assert all(seen.prompt.count("Minute 49:") == 1 and not seen.tools for seen in endpoint.requests)


def test_sources_a_little_larger_than_the_context_are_all_read(moot, endpoint):
    minutes(1200)
    coverage = moot(*ASK, *SMALL).json["coverage"]
    assert coverage["passages_read"] == coverage["passages"] == 1200
    assert 1 < len(endpoint.asked("researcher", "research")) <= 4
    assert not endpoint.asked("researcher", "queries")


def test_a_budget_shortens_the_reading_and_the_run_still_ends(moot, endpoint):
    minutes(1500)
    assert "prompt tokens" in moot(*ASK).stderr
    result = moot(*ASK, "--token-budget", 90_000).json
    assert result["status"] == "complete"
    assert any("within the budget" in warning for warning in result["warnings"])


def test_a_reviewer_finds_and_cites_what_nobody_saw(moot, endpoint, buried):
    endpoint.on("reviewer", "review", looking({"tool": "search", "query": "Ottoline"}), times=1)
    result = moot(*ASK, *SMALL).json
    first, *later = endpoint.asked("reviewer", "review")
    assert "9,100" not in first.prompt and "Hunt for what contradicts" in first.prompt
    assert any("9,100" in seen.prompt for seen in later)
    assert 'of this shape:\n{"lookups": [<' in first.prompt
    for seen in endpoint.requests:
        names = re.findall(r'<data name="(.*)">', seen.prompt)
        assert len(names) == len(set(names))
    shown = {n for seen in endpoint.requests for n in range(2, 4004) if f"[F{n}]" in seen.prompt}
    assert result["coverage"]["passages_read"] == len(shown)
    assert "search lookup Ottoline, 2 found" in moot("trace", "last").stdout


def test_files_are_listed_and_opened(moot, endpoint, buried):
    endpoint.on("writer", "cases", looking({"tool": "open", "passage": "F4002"}), times=1)
    endpoint.on("writer", "cases", looking({"tool": "files", "containing": "ZINC"}), times=1)
    moot(*ASK, *SMALL)
    last = endpoint.asked("writer", "cases")[2]
    assert "zinc.txt: F4002 to F4003" in last.prompt and "9,100" in last.prompt
    assert "F4003" in last.choices("OPT1", "facts") and not last.tools


def test_a_total_is_exact_citable_and_survives_a_revision(moot, endpoint):
    write("hours.csv", HOURS)
    where = [{"column": "team", "test": "is", "value": "studio"}]

    def cite_the_total(seen):
        return {"facts": [fact for fact in seen.choices("facts") if len(fact) == 10]}

    endpoint.on("researcher", "research", cite_the_total)
    endpoint.on("researcher", "research", looking(table("F2", sum="Hours", where=where)), times=1)
    result = moot(*ASK).json
    assert endpoint.requests[0].tools == ["table"]
    total = result["facts"][-1]
    assert (total["quote"], total["rows"]) == ('Sum of "Hours" where "team" is "studio": 0.3', [2, 3])
    write("late.txt", "The landlord has doubled the rent.\n")
    endpoint.reset()
    revised = moot("revise", "last", "Read the news", "-s", "docs/late.txt", "--json", "--out", "r.html").json
    assert total in revised["facts"]
    assert all("newly given" in seen.prompt and "doubled" in seen.prompt for seen in endpoint.requests)


def test_a_resume_pays_for_nothing_twice_though_the_ranking_has_changed(moot, endpoint, buried, monkeypatch):
    endpoint.on("researcher", "research", http_error(401), times=1)
    endpoint.on("researcher", "research", looking({"tool": "search", "query": "Ottoline"}), times=1)
    assert moot(*ASK, *SMALL, "--concurrency", 1).code == 3
    paid = {seen.digest for seen in endpoint.requests[:2]}
    endpoint.reset()
    monkeypatch.setattr(Library, "select", lambda *_, **__: [])
    assert moot("resume", "last").code == 0
    assert not paid & {seen.digest for seen in endpoint.requests}
    assert any("9,100" in seen.prompt for seen in endpoint.asked("researcher"))


def test_a_server_that_fills_schemas_blindly_asks_for_nothing(moot, endpoint, buried):
    def blindly(seen):
        return json.dumps(fill(seen.body["response_format"]["json_schema"]["schema"], seen.digest))

    endpoint.on(reply=blindly)
    assert moot(*ASK, *SMALL).code == 0
    assert any(seen.tools for seen in endpoint.requests)
    assert not any("results of your lookups" in seen.prompt for seen in endpoint.requests)


def test_an_empty_reply_is_no_answer(moot, endpoint, buried):
    endpoint.on("writer", "cases", looking(), times=1)
    assert moot(*ASK, *SMALL).code == 0
    assert "could not be used" in endpoint.asked("writer", "cases")[1].prompt


def test_a_role_file_turns_lookups_off(moot, endpoint, buried):
    Path("moot/roles").mkdir(parents=True)
    Path("moot/roles/reviewer.yaml").write_text("most: {lookups: 0}\n")
    moot(*ASK, *SMALL)
    assert endpoint.asked("writer")[0].tools and not any(seen.tools for seen in endpoint.asked("reviewer"))


def test_a_text_left_empty_beside_a_lookup_costs_no_second_try(moot, endpoint):
    write("hours.csv", HOURS)
    asked = json.dumps({"lookups": [table("F2", sum="Hours")], "plan": "", "workings": []})
    endpoint.on("writer", "workings", asked, times=1)
    moot(*ASK)
    assert "results of your lookups" in endpoint.asked("writer", "workings")[1].prompt
