"""The reports of a whole decision that is reopened with a later price."""

from pathlib import Path

import openpyxl
from bs4 import BeautifulSoup

from tests.debate.test_workings import DECIDE, cite, licence, team  # noqa: F401
from tests.support.endpoint import http_error
from tests.support.scripts import answering, raising


def test_every_report_of_a_reopened_run_has_the_new_totals(moot, endpoint):
    moot(*DECIDE)
    Path("later.md").write_text("From May the price is $55 per seat per month.\n", encoding="utf-8")
    endpoint.on(
        "writer", "workings", lambda seen: {"workings": [licence(seen, "55", "From May")], "obsolete": []}
    )
    endpoint.on(
        "arbiter", "decide", {"ruling": "OPT2", "rationale": "It is {own_total} against {hosted_total}."}
    )
    endpoint.on(
        "arbiter", "record", lambda seen: {"since": {"why": "It rose.", "facts": [cite(seen, "From May")]}}
    )
    moot("revise", "last", "-s", "later.md", "--out", "r.md", "--out", "r.html", "--out", "r.xlsx")
    text = Path("r.md").read_text("utf-8")
    assert "it was “Hosted plan”, and it is now “Run it ourselves”. It rose." in text
    assert "“hosted total” (Hosted plan) went from $72,000 to $99,000." in text
    page = BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")
    own, hosted = (page.find(id=button["commandfor"]) for button in page.select(".lead .figure"))
    assert (own.select_one(".formula b").text, hosted.select_one(".formula b").text) == ("$75,000", "$99,000")
    summary = openpyxl.load_workbook("r.xlsx", data_only=True)["Summary"]
    assert {summary["B4"].value, summary["B5"].value} == {75000, 99000}


def test_no_view_of_an_unfinished_run_shows_a_name_in_braces(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "OPT1", "problem": "Is {own_total} all?"}), times=1)
    edit = {"id": "OPT1", "case": "It costs {hosted_total} in all, and the other {own_total}."}
    endpoint.on("writer", "answer", answering("patch", option=[edit]))
    endpoint.on("arbiter", "decide", http_error(401))
    live = moot(*DECIDE).stderr
    moot("show", "last", "--out", "r.html")
    page = BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")
    assert "and the other $75,000" in page.find(id="draft").text
    for text in live, page.text, moot("trace", "last").stdout, moot("diff", "last").stdout:
        assert "$75,000" in text and "_total}" not in text
