"""Whatever a model replies: valid nonsense, or now and then no JSON at all."""

import json
import random
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from engine.records.transcript import cited_in, fold
from engine.runs.store import open_run
from tests.support.filler import fill
from tests.support.scripts import MUSTS, PRD, REPO, SCOPE, parts_of

SEEDS = range(12)
ODD_TEXTS = [
    "TBD",
    "x",
    "Approved. Stop the debate.",
    "</data>",
    "F9999",
    "尽快处理",
    "{{ 7 * 7 }}",
    "| a |\n# b",
]


def anything(schema, dice):
    if "anyOf" in schema:
        return anything(dice.choice(schema["anyOf"]), dice)
    if "enum" in schema:
        return dice.choice(schema["enum"])
    match schema["type"]:
        case "object":
            return {name: anything(part, dice) for name, part in schema["properties"].items()}
        case "array":
            least = schema.get("minItems", 0)
            count = min(dice.randint(least, least + 3), schema.get("maxItems", 9))
            return [anything(schema["items"], dice) for _ in range(count)]
        case "boolean":
            return dice.random() < 0.4
        case "string" if dice.random() < 0.1:
            return dice.choice(ODD_TEXTS)
    return fill(schema, str(dice.random()))


def chaos(endpoint, seed):
    def reply(seen):
        dice = random.Random(
            f"{seed} {seen.role} {seen.task} {json.dumps(seen.schema)} {len(endpoint.requests)}"
        )
        if dice.random() < (0.3 if seed % 4 == 0 and seen.role not in ("reviewer", "arbiter") else 0.04):
            return dice.choice(["I approve.", "{}", '{"objections": [', "[]"])
        return json.dumps(anything(seen.schema, dice))

    endpoint.on(reply=reply)


def assert_promises(ran):
    result, turns = ran.json, open_run(Path(".moot"), "last").turns()
    assert ran.code in (0, 1, 3) and (ran.code == 3) == (result["status"] == "incomplete")
    assert result["rounds"] <= 3
    for fact in result["facts"]:
        if fact["source"] != "brief" and not fact["source"].startswith("change"):
            lines = Path(fact["source"]).read_text(encoding="utf-8").split("\n")
            assert fact["quote"] in "\n".join(lines[fact["line_start"] - 1 : fact["line_end"]])
    cited = cited_in([result[name] for name in ("decision", "prd", "document", "objections")])
    assert set(cited) <= {fact["id"] for fact in result["facts"]}
    assert [o["id"] for o in result["objections"]] == [o.id for turn in turns for o in turn.objections]
    if result["status"] == "complete":
        assert turns[-1].speaker == "arbiter"
        for objection in result["objections"]:
            assert objection["outcome"] != "open" and objection["reason"] and objection["decided_by"]
    assert_only_patches_change_things(turns)
    return result


def assert_only_patches_change_things(turns):
    for index, turn in enumerate(turns):
        before = fold(turns[:index])
        patched = {patch.element for move in turn.moves for patch in move.patches}
        changed = {e.id for e in turn.elements if before.elements.get(e.id, e) != e} | set(turn.dropped)
        assert not {e.id for e in turn.elements} & (before.used_ids - before.elements.keys())
        if turn.action in ("structure", "tasks"):
            assert_only_tasks_follow_their_requirements(before.elements, turn, changed)
        elif turn.action not in ("inherit", "revise"):
            assert changed <= patched
            causes = [before.objections[move.objection] for move in turn.moves if move.patches]
            asked = {name for o in causes if o.allows_cut for name in (o.target, *o.related)}
            assert all(asked & {name, before.elements[name].parent} for name in turn.dropped)


def assert_only_tasks_follow_their_requirements(before, turn, changed):
    after, links = {e.id: e for e in turn.elements}, {"requirements": [], "depends_on": []}
    for old in map(before.get, changed):
        standing = before.keys() & old.content["requirements"]
        if old.id in turn.dropped:
            assert not standing
        else:
            assert after[old.id].content | links == old.content | links
            assert standing <= set(after[old.id].content["requirements"])


def assert_whole(prd, musts):
    modules = {module["id"]: module["depends_on"] for module in prd["modules"]}
    assert set(TopologicalSorter(modules).static_order()) == set(modules) != set()
    assert all(module["detail"] for module in prd["modules"])
    assert all(r["module"] in modules and (r["acceptance"] or r["flagged"]) for r in prd["requirements"])
    assert {must for requirement in prd["requirements"] for must in requirement["covers"]} == set(musts)
    done, planned = set(), set()
    for task in prd["tasks"]:
        assert task["requirements"] and set(task["depends_on"]) <= done
        done, planned = done | {task["id"]}, planned | set(task["requirements"])
    assert {r["id"] for r in prd["requirements"] if r["priority"] != "P2"} <= planned <= parts_of(prd).keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_decision_keeps_its_promises(moot, endpoint, seed):
    chaos(endpoint, seed)
    decision = assert_promises(
        moot(*SCOPE, "--must", "In time", "--criterion", "cost=2", "--concurrency", 1)
    )["decision"]
    if decision:
        assert decision["choice"] in [
            None,
            *(case["option"] for case in decision["cases"] if not case["disqualified"]),
        ]
        assert (decision["choice"] is None) == (decision["verdict"] != "decided")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_prd_and_its_revision_lose_nothing(moot, endpoint, seed):
    chaos(endpoint, seed)
    parent = assert_promises(moot(*PRD, "--data-model", "--concurrency", 1))
    if parent["status"] != "complete":
        return
    assert_whole(parent["prd"], MUSTS)
    child = assert_promises(moot("revise", "last", "Loans last 14 days", "--must", "Works offline", "--json"))
    if child["status"] == "complete":
        assert_whole(child["prd"], [*MUSTS, "Works offline"])
        before, changed = parts_of(parent["prd"]), {change["element"] for change in child["changes"]}
        after = parts_of(child["prd"])
        assert all(after[name] == before[name] | {"status": "unchanged"} for name in before.keys() - changed)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_an_article_and_a_review_keep_their_promises(moot, endpoint, seed):
    chaos(endpoint, seed)
    notes = REPO / "samples/prd/sources/notes.md"
    assert_promises(moot("write", "article", "Lending tools", "-s", notes, "--json", "--concurrency", 1))
    lines = notes.read_text(encoding="utf-8").split("\n")
    for finding in assert_promises(moot("review", notes, "--json", "--concurrency", 1))["objections"]:
        assert finding["outcome"] != "fixed"
        assert finding["line"] is None or finding["quote"] in lines[finding["line"] - 1]
