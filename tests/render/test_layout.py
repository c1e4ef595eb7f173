"""What a kind and a language have to give, and what every report then gets."""

import csv
import io
import json
import re
from types import SimpleNamespace

import docx
import polib
import pytest
from bs4 import BeautifulSoup

from engine import language
from engine.checks.load import available_checklists, load_checklist
from engine.errors import InputError
from engine.kinds import registry, reports
from engine.kinds.result import Result
from engine.records.base import Part
from engine.records.brief import Brief
from engine.records.result import Notice, Product
from engine.render.check_names import CHECK_NAMES
from engine.render.edits import Edits
from engine.render.layout.base import Layout
from engine.render.outline import Item, prose, section
from tests.render.html.traces import events_of
from tests.support import results


class Point(Part):
    text: str


class Memo(Product):
    points: list[Point]

    def concerned_by(self, objection):
        return objection.target != "P2"


class MemoLayout(Layout[Memo]):
    model = Memo

    def body(self):
        return section(
            "Points", (Item(self.element(point, prose(point.text))) for point in self.product.points)
        )


@pytest.fixture
def memo(monkeypatch):
    """A result of a kind that Moot does not know, as it is read from disk."""
    monkeypatch.setattr(registry, "kind_class", lambda _: SimpleNamespace(layout=lambda: MemoLayout))
    points = [Point(id="P1", text="Phone <b>late</b> members.", facts=["F1"]), Point(id="P2", text="Wait.")]
    upheld = results.ruled("upheld", "It stands.")
    result = results.result_of(
        "memo",
        Brief(text="Late loans", sources=["notes/library-visits.md"]),
        memo=Memo(points=points),
        facts=[results.fact(1, "notes/library-visits.md", 4)],
        objections=[
            results.objection(n, "core.vague-term", f"P{n}", "major", f"Fault {n}.", "Mend it.", upheld)
            for n in (1, 2)
        ],
    )
    return Result.model_validate_json(result.model_dump_json())


def page_of(result):
    return BeautifulSoup(reports.to_html(result, results.inputs_of(result), events_of(result)), "html.parser")


@pytest.fixture
def in_every_format(capsys):
    def texts(result):
        reports.print_result(result)
        word = docx.Document(io.BytesIO(reports.to_docx(result)))
        return {
            "terminal": capsys.readouterr().out,
            "md": reports.to_markdown(result),
            "docx": "\n".join(paragraph.text for paragraph in word.paragraphs),
            "html": page_of(result).main.get_text(" ").strip(),
        }

    return texts


def test_a_kind_that_gives_only_its_blocks_gets_every_format(memo, in_every_format):
    for text in in_every_format(memo).values():
        top, body = text.rsplit("Phone", 1)
        assert "Late loans" in top and "Points" in top
        assert "Fault 1." in top and "Fault 2." not in top
        assert "About 18% of loans" in body
    point = page_of(memo).select_one(".article li")
    assert "<b>late</b>" in point.get_text()
    assert point.button["popovertarget"] == "quote-F1"


def test_edits_to_such_a_kind_are_passed_on(memo, tmp_path):
    (tmp_path / "memo.md").write_text(reports.to_markdown(memo).replace("Wait.", "Wait a week."), "utf-8")
    assert reports.read_edits(tmp_path / "memo.md", memo) == Edits(unplaced=["Points: P2 Wait a week."])


def as_trial(result):
    notices = [Notice(code="source", text="a.png was skipped."), Notice(code="trial", text="Only a trial.")]
    return Result.model_validate(result.model_dump() | {"notices": notices})


@pytest.mark.parametrize(
    "build", [results.decision, results.one_page_prd, results.article, results.review, results.incomplete]
)
def test_a_trial_says_so_first_and_once(build, in_every_format):
    result = as_trial(build())
    for text in in_every_format(result).values():
        assert re.sub(r"(?s)\A---.*?---", "", text).lstrip("\n> ").startswith("Only a trial.")
        assert (text.count("Only a trial."), text.count("a.png was skipped.")) == (1, 1)
    assert result.warnings[0] == "Only a trial."
    [invocation] = json.loads(reports.to_sarif(result, results.inputs_of(result)))["runs"][0]["invocations"]
    warnings = [item for item in invocation["toolExecutionNotifications"] if item["level"] == "warning"]
    assert warnings[0]["message"]["text"] == "Only a trial."


def test_every_row_of_a_trial_says_so():
    rows = csv.reader(io.StringIO(reports.to_csv(as_trial(results.full_prd())).removeprefix("\ufeff")))
    assert [row[0] for row in rows] == ["Warnings", *["Only a trial."] * 4]


def test_a_trial_of_a_document_is_read_back(tmp_path):
    result = as_trial(results.article())
    text = reports.to_markdown(result).replace(f"# {result.document.title}", "# Another title")
    (tmp_path / "a.md").write_text(text, "utf-8")
    assert reports.read_edits(tmp_path / "a.md", result) == Edits({"title": {"text": "Another title"}})


@pytest.mark.parametrize(
    ("reason", "said"),
    [("stalled", "the last round brought nothing new"), ("breaker", "with objections still disputed")],
)
def test_a_report_says_what_happened_and_names_checks_in_words(in_every_format, reason, said):
    for text in in_every_format(results.full_prd().model_copy(update={"stop_reason": reason})).values():
        assert said in text and "missing exception flow" in text
        assert reason not in text and "core." not in text


def test_every_built_in_check_has_a_name():
    ids = {check.id for name in available_checklists() for check in load_checklist(name).checks}
    assert ids - CHECK_NAMES.keys() == set()


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(code, text):
        (tmp_path / "locale" / code).mkdir(parents=True)
        (tmp_path / "locale" / code / "reports.po").write_text(text, "utf-8")
        monkeypatch.setattr(language, "LOCALE_DIR", tmp_path / "locale")
        language._catalogue.cache_clear()

    yield install
    language._catalogue.cache_clear()


FRENCH = """
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n > 1;\\n"

msgctxt "punctuation"
msgid ": "
msgstr " : "

msgctxt "report"
msgid "Run"
msgstr "Exécution"

msgctxt "prd"
msgid "Given"
msgstr "Étant donné"

msgid "{count:,} round"
msgid_plural "{count:,} rounds"
msgstr[0] "{count} tour"
msgstr[1] "{count} tours"
"""


def test_a_third_language_is_one_catalogue(install, in_every_format, tmp_path):
    install("fr", FRENCH)
    result = results.full_prd()
    result.brief.lang = "fr"
    texts = in_every_format(result)
    for text in texts.values():
        assert all(words in text for words in ("Étant donné", "2 tours", "Exécution", "Covers :"))
    path = tmp_path / "prd.md"
    path.write_text(texts["md"].replace("one message is sent", "two are sent"), "utf-8")
    assert reports.read_edits(path, result).changed["R3"]["acceptance"][0]["then"] == "two are sent"
    with pytest.raises(InputError, match="is an export of run 20261104"):
        reports.read_edits(path, result.model_copy(update={"run_id": "other"}))


def test_no_word_of_a_report_is_outside_the_catalogue(install, in_every_format):
    catalogue = polib.POFile()
    catalogue.metadata = {
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=1; plural=0;",
    }
    for entry in (entry for path in language.LOCALE_DIR.glob("zh/*.po") for entry in polib.pofile(str(path))):
        blanked = re.sub(r"(\{[^}]*\})|[A-Za-z]", lambda found: found[1] or "ж", entry.msgid)
        entry.msgstr, entry.msgstr_plural = ("", {0: blanked}) if entry.msgid_plural else (blanked, {})
        catalogue.append(entry)
    install("xx", str(catalogue))
    english = set()
    for build in (results.decision, results.revision, results.article, results.review, results.incomplete):
        result = results.with_text(build(), lambda _: "1")
        result.brief.lang = "xx"
        result.facts = [fact.model_copy(update={"quote": "1", "source": "1"}) for fact in result.facts]
        english.update(re.findall("[A-Za-z]{4,}", " ".join(in_every_format(result).values())))
    # Commands, Mermaid, front matter, and the severities of a compiler's line are for programs.
    programs = "moot resume mermaid flowchart product status proposed date blocker major minor"
    assert english == {"Moot", *programs.split()}
