"""A kind that the engine has never heard of: a list of questions and answers."""

from pathlib import Path

import pytest
from pydantic import Field

import engine
from engine.debate.context import Action, Step, Task
from engine.debate.replies import Drafted, Form, Reply
from engine.debate.subject import ElementType, Ids
from engine.kinds.base import Kind
from engine.kinds.parts import authoring, new_element, part_fields, patched_closing
from engine.kinds.registry import KINDS
from engine.records.base import Part
from engine.records.result import Product
from engine.records.transcript import Turn
from engine.render.layout.base import Layout
from engine.render.outline import Paragraph, prose
from tests.support.scripts import NOTHING, answering, raising

PROMPTS = """
shared:
  phrases: {subject: the FAQ}
  fields:
    Pair: {question: as a customer would ask it, answer: one sentence}
writer:
  tasks:
    pairs: Write what customers will ask.
"""


class Pair(Drafted):
    question: str
    answer: str


class Pairs(Reply):
    pairs: list[Pair] = Field(min_length=1)


class Answered(Part):
    question: str
    answer: str


class Faq(Product):
    pairs: list[Answered]


class FaqLayout(Layout[Faq]):
    model = Faq

    def body(self):
        return [Paragraph(self.element(p, prose(f"{p.question} {p.answer}"))) for p in self.product.pairs]


async def draft(context):
    reply, ids = (
        await context.ask_or_fail(Task("pairs", context.prompt(), Form(Pairs), 900)),
        Ids(context.state),
    )
    return Turn(elements=[new_element(context.subject, ids, "pair", pair) for pair in reply.pairs])


async def nothing(context):
    return Turn()


class FaqKind(Kind):
    family = "faq"
    types = {"pair": ElementType("Q", "writer", Pair)}

    @classmethod
    def layout(cls):
        return FaqLayout

    def drafting(self, state):
        return authoring(self, state, "writer", [[Step("writer", Action("draft", draft))]])

    def closing(self, state):
        return patched_closing(self, state, Action("structure", nothing))

    def product(self, state):
        return {"faq": Faq(pairs=[part_fields(pair, state) for pair in state.of_type("pair")])}


@pytest.fixture(autouse=True)
def faq(tmp_path, monkeypatch, endpoint):
    (tmp_path / "faq.yaml").write_text(PROMPTS)
    monkeypatch.setattr(FaqKind, "prompts", tmp_path / "faq.yaml", raising=False)
    monkeypatch.setitem(KINDS, "faq", FaqKind)
    pair = {"question": "When do you open?", "answer": "At nine.", "facts": ["F1"], "certainty": "high"}
    endpoint.on("writer", "pairs", {"pairs": [pair]})
    endpoint.on("reviewer", "review", NOTHING)


def test_it_is_debated_patched_stored_and_shown(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "Q1"}), times=1)
    endpoint.on(
        "writer", "answer", answering("patch", pair=[{"id": "Q1", "answer": "At nine, on weekdays."}])
    )
    result = engine.write("faq", "The tool library opens at nine on weekdays.")
    assert [(pair.answer, pair.status) for pair in result.faq.pairs] == [("At nine, on weekdays.", "revised")]
    assert [objection.outcome for objection in result.objections] == ["fixed"]
    assert "the FAQ" in endpoint.asked("reviewer", "review")[0].prompt
    shown = moot("show", "last", "--out", "faq.md", "--out", "faq.html", "--out", "faq.docx")
    for text in (shown.stdout, Path("faq.md").read_text(), Path("faq.html").read_text()):
        assert "At nine, on weekdays." in text
    assert moot("show", "last", "--json").json["faq"]["pairs"][0]["id"] == "Q1"


def test_it_is_revised_and_compared(moot, endpoint):
    first = engine.write("faq", "The tool library opens at nine.")
    endpoint.on("writer", "answer", answering("patch", pair=[{"id": "Q1", "answer": "At ten."}]))
    second = engine.revise("last", "It opens at ten now.")
    assert second.faq.pairs[0].answer == "At ten."
    changes = moot("diff", first.run_id, second.run_id, "--json").json["changes"]
    assert [(change["before"]["answer"], change["after"]["answer"]) for change in changes] == [
        ("At nine.", "At ten.")
    ]
