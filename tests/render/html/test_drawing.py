"""Differences, excerpts, the module graph and bars."""

import re
from itertools import combinations

from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.kinds.prd.graph import module_graph
from engine.kinds.prd.record import Module
from engine.records.evidence import Fact, Source
from engine.records.objection import Patch
from engine.render.html.charts import BarChart, Table, chart_page
from engine.render.html.diffs import field_diffs, word_diff
from engine.render.html.quotes import CONTEXT_CHARS, excerpts

seeded = settings(derandomize=True, deadline=None, database=None)
short_text = st.text("ab 1.%\n网关_é", max_size=40)


@seeded
@given(short_text, short_text)
def test_a_difference_holds_both_texts(old, new):
    spans = word_diff(old, new)
    assert "".join(text for kind, text in spans if kind != "ins") == old
    assert "".join(text for kind, text in spans if kind != "del") == new


def test_a_difference_keeps_figures_whole_and_splits_chinese():
    assert word_diff("超时 1.5 秒后重试", "超时 1.8 秒后重试") == [
        ("same", "超时 "),
        ("del", "1.5"),
        ("ins", "1.8"),
        ("same", " 秒后重试"),
    ]
    assert word_diff("订单改走旧网关", "订单改走新网关")[1:3] == [("del", "旧"), ("ins", "新")]


def test_a_list_shows_only_the_items_that_differ_and_a_new_order_still_shows():
    def spans(before, after):
        [field] = field_diffs(Patch(element="D1", before={"steps": before}, after={"steps": after}), str)
        return field.spans

    assert spans(["Scan", "Pay"], ["Scan", "Pay", "Leave"]) == [("ins", "Leave")]
    assert {kind for kind, _ in spans(["Scan", "Pay"], ["Pay", "Scan"])} >= {"del", "ins"}


def test_a_long_unchanged_stretch_is_cut_short():
    same = "word " * 500
    (_, kept), *change = word_diff(f"{same}old", f"{same}new")
    assert kept.startswith("[…] word ")
    assert len(kept) < 200
    assert change == [("del", "old"), ("ins", "new")]


def test_an_excerpt_of_one_huge_line_is_cut_around_the_quote():
    source = Source(name="brief", text=f"{'a' * 9000} the quote {'b' * 9000}")
    fact = Fact(id="F1", quote="the quote", source="brief", line_start=1, line_end=1)
    [line] = excerpts([fact], [source, Source(name="brief", text="A later change.")])["F1"]
    assert (len(line.before), line.quoted, len(line.after)) == (
        CONTEXT_CHARS + 1,
        "the quote",
        CONTEXT_CHARS + 1,
    )


def modules_of(dependencies):
    return [
        Module(id=f"M{index}", name="", responsibility="", depends_on=[f"M{other}" for other in needed])
        for index, needed in enumerate(dependencies)
    ]


@seeded
@given(st.lists(st.sets(st.integers(0, 11), max_size=4), min_size=1, max_size=12))
def test_boxes_never_overlap_and_each_dependency_is_an_arrow_down(drawn):
    dependencies = [{other for other in needed if other < index} for index, needed in enumerate(drawn)]
    graph = module_graph(modules_of(dependencies))
    for one, other in combinations(graph.boxes, 2):
        assert abs(one.x - other.x) > one.width or abs(one.y - other.y) > one.height
    assert all(box.width / 2 <= box.x <= graph.width - box.width / 2 for box in graph.boxes)

    def box_at(x, y):
        [index] = [
            index
            for index, box in enumerate(graph.boxes)
            if abs(x - box.x) < box.width / 2 and box.y - 10 <= y <= box.y + box.height
        ]
        return index

    points = [[int(number) for number in re.findall(r"\d+", arrow)] for arrow in graph.arrows]
    assert sorted((box_at(*path[:2]), box_at(*path[-3:-1])) for path in points) == sorted(
        (index, other) for index, needed in enumerate(dependencies) for other in needed
    )


def test_a_cycle_or_an_unknown_module_still_gives_a_graph():
    graph = module_graph(modules_of([[1], [0], [2, 7]]))
    assert (len(graph.boxes), len(graph.arrows)) == (3, 1)


def bars(chart):
    page = BeautifulSoup(chart_page("Title", "en", [chart]), "html.parser")
    return [(*bar.stripped_strings, float(bar.select_one(".bar")["width"][:-1])) for bar in page.select("dd")]


def test_bars_are_named_and_share_a_scale_and_an_unknown_is_not_zero():
    chart = BarChart("Recall", ["a", "b"], {"core": [0.5, 0], "mine": [0.25, None]}, "{:.0%}", maximum=1)
    assert bars(chart) == [
        ("core", "50%", 50),
        ("mine", "25%", 25),
        ("core", "0%", 0),
        ("mine", "unknown", 0),
    ]


def test_groups_in_different_units_get_their_own_scales():
    series = {"single": [1, 3_000_000], "team": [4, 1_500_000]}
    assert bars(BarChart("Cost", ["calls", "tokens"], series, scale_each_group=True)) == [
        ("single", "1", 25),
        ("team", "4", 100),
        ("single", "3,000,000", 100),
        ("team", "1,500,000", 50),
    ]


def test_only_columns_of_figures_align_right():
    table = Table("", ["id", "cost", "note"], [["1", "$0.2", "2 of them were in tables"], ["2", "–", "none"]])
    assert table.numeric_columns() == {1}
