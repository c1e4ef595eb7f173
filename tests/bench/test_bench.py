import json
import shutil
from pathlib import Path

import pytest

from engine.evaluation.bench.baselines import UNSETTLED
from engine.evaluation.bench.burying import LAYOUTS, bury
from engine.evaluation.bench.cases import load_cases
from engine.evaluation.bench.report import Count
from tests.support.endpoint import http_error

CASES = Path(__file__).parents[2] / "samples" / "cases"
CHOSEN = ("--case", "roof-*", "--case", "second-oven")


def arbiter_reads_the_price(seen):
    if "oven" in seen.text:
        return {"ruling": "insufficient_evidence", "missing_evidence": ["The spare capacity."]}
    wanted = "Replace the whole roof" if "41,200" in seen.text else "Patch the leaks"
    return {"ruling": "OPT1" if f'[OPT1] option: {{"option": "{wanted}"' in seen.text else "OPT2"}


@pytest.fixture
def bench(moot, endpoint):
    endpoint.on("researcher", "research", lambda seen: {"facts": seen.choices("facts")})
    endpoint.on("reviewer", "review", {"objections": []})
    endpoint.on("arbiter", "decide", arbiter_reads_the_price)
    endpoint.on(task="baseline", reply=lambda seen: {"answer": seen.choices("answer")[0]})
    return lambda *flags: moot("bench", CASES, *flags)


def counts(score):
    return {name: (value["hits"], value["of"]) for name, value in score.items() if isinstance(value, dict)}


def test_each_method_is_scored_on_its_own_answers(bench):
    scores = bench(*CHOSEN, "--json").json["scores"]
    assert counts(scores["debate"]) == {
        "cases_right": (2, 2),
        "pairs_right": (1, 1),
        "unsettled_recognised": (1, 1),
        "order_stable": (3, 3),
        "decisive_lines": (2, 2),
    }
    assert counts(scores["single"]) == {
        "cases_right": (1, 2),
        "pairs_right": (0, 1),
        "unsettled_recognised": (0, 1),
        "order_stable": (0, 3),
        "decisive_lines": (2, 2),
    }
    assert (
        scores["vote"]["tokens_per_case"]
        >= scores["debate"]["tokens_per_case"]
        > scores["single"]["tokens_per_case"]
    )


def test_a_vote_goes_to_the_majority(bench, endpoint):
    endpoint.on(
        task="baseline", reply=lambda seen: {"answer": UNSETTLED} if seen.body["temperature"] else None
    )
    trials = bench("--case", "second-oven", "--one-order", "--json").json["trials"]
    assert [(trial["method"], trial["right"]) for trial in trials] == [
        ("single", False),
        ("vote", True),
        ("debate", True),
    ]


def test_running_again_pays_only_for_what_is_missing(bench, endpoint):
    endpoint.on("arbiter", "record", http_error(401), times=1)
    stopped = bench("--case", "roof-grant-a", "--one-order")
    assert stopped.code == 3
    assert "Run the benchmark again" in stopped.stderr
    finished = bench("--case", "roof-grant-a", "--one-order")
    assert len(endpoint.asked("researcher")) == 1
    asked = len(endpoint.requests)
    assert bench("--case", "roof-grant-a", "--one-order").stdout == finished.stdout
    assert len(endpoint.requests) == asked


def test_the_table_says_how_few_cases_it_rests_on(bench, endpoint):
    printed = " ".join(bench(*CHOSEN, "--method", "single").stdout.split())
    assert "Pairs wholly right 0 of 1 95% interval 0-79%" in printed
    assert "Cases: 3. Pairs: 1." in printed
    assert not any("roof-grant" in seen.text for seen in endpoint.requests)


def test_the_interval_is_wilsons():
    assert Count(hits=3, of=5).interval() == "23-88%"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_burying_keeps_track_of_the_decisive_lines(layout, tmp_path):
    [case] = load_cases(CASES, home=tmp_path, patterns=["webhook-plan-a"])
    buried = bury(
        case, {"en": [f"Paragraph {n} is about something else entirely." for n in range(50)]}, layout
    )

    def decisive(case):
        texts = {source.name: source.text.split("\n") for source in case.sources}
        return [texts[name][line - 1] for name, line in case.decisive]

    assert decisive(buried) == decisive(case)
    assert sum(len(s.text) for s in buried.sources) > 100 * sum(len(s.text) for s in case.sources)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"outcome": "Sell the hall"}, "not one of the options"),
        ({"options": ["Patch the leaks"]}, "options cannot be used"),
        ({"decisive": [{"file": "sources/builder.md", "line": 99}]}, "no line 99"),
    ],
)
def test_a_broken_case_gets_one_line(moot, endpoint, change, cause):
    file = Path(shutil.copytree(CASES / "roof-grant-a", "cases/roof")) / "case.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    outcome = moot("bench", "cases")
    assert (outcome.code, outcome.stderr.count("\n"), endpoint.requests) == (2, 1, [])
    assert cause in outcome.stderr


def test_a_selection_of_nothing_is_refused(bench):
    assert "is selected" in bench("--lang", "zh").stderr
