"""An author's turn. A small model adds a sentence or rewords one; what needs more than that, it concedes."""

from typing import Any

from engine.checks.rules import check_text
from engine.debate.answer import answer_turn
from engine.debate.assignments import assignments
from engine.debate.desk import Desk
from engine.debate.kind import Step, must_labels
from engine.debate.patches import NEW
from engine.debate.schema import Reply, record
from engine.kinds.prd.integrity import UNCOVERED_CHECK, uncovered
from engine.kinds.small.asking import SENTENCE
from engine.kinds.small.drafts.body import requirement_for, tests_for
from engine.kinds.small.drafts.changes import (
    SAME_SUBJECT,
    carries,
    named_in,
    read_change,
    sentence_to_change,
    sentences_in,
)
from engine.kinds.small.drafts.modules import Need, feature_for
from engine.kinds.small.drafts.notes import cited, notes_of
from engine.kinds.small.drafts.objecting import FAILURE, INCOMPLETE
from engine.kinds.small.drafts.prose import (
    breaks_rules,
    closest,
    invents_figures,
    opening,
    repeats,
    share,
    written,
)
from engine.kinds.small.drafts.sections import paragraph
from engine.records.base import CODE, PERSON
from engine.records.objection import Objection
from engine.records.transcript import Element, State, Turn, fold

Edits = list[tuple[str, Reply]]
"""Each edit with the name of its type, or `drop`."""

_LONGEST_SHOWN = 500


async def answer(desk: Desk, state: State, step: Step) -> Turn:
    replies: list[Any] = []
    for assignment in assignments(desk.kind, state, step.speaker, step.action):
        objection, edits = assignment.objection, []
        # An edit builds on those before it, or the second to one element would undo the first.
        current = fold([*state.turns, answer_turn(desk, state, step, replies)])
        tried = any(move.patches for move in objection.thread) and objection.raised_by != CODE
        if not (assignment.knock_on or tried) and desk.kind.types and objection.target in current.elements:
            edits = await _Author(desk, current, step.speaker, objection).edits()
        reply: Reply = {"answers": {objection.id: _said(desk, edits, assignment.knock_on)}}
        for name, edit in edits:
            reply.setdefault(name, []).append({"certainty": "medium", **edit, "objections": [objection.id]})
        replies.append(({objection.id: assignment}, reply))
    return answer_turn(desk, state, step, replies)


def _said(desk: Desk, edits: Edits, knock_on: bool) -> Reply:
    if not edits:
        reason = desk.say("The model wrote no usable fix.", "模型未能写出可用的修改。")
        return {"reason": reason, "action": "unaffected" if knock_on else "concede"}
    name, edit = edits[0]
    if name == "drop":
        reason = desk.say(f"Dropped {edit['id']}.", f"已删除 {edit['id']}。")
    elif edit["id"] == NEW:
        reason = desk.say(f"Added a {name}.", "已新增相应内容。")
    else:
        reason = desk.say(f"Revised {edit['id']}.", f"已修改 {edit['id']}。")
    return {"reason": reason, "action": "patch"}


class _Author:
    """One author's work on one objection."""

    def __init__(self, desk: Desk, state: State, role: str, objection: Objection) -> None:
        self.desk, self.state, self.role, self.objection = desk, state, role, objection
        self.target = state.elements[objection.target]

    async def edits(self) -> Edits:
        objection, brief = self.objection, self.desk.inputs.brief
        if objection.check == UNCOVERED_CHECK:
            musts = [must for must in uncovered(brief, self.state.elements) if must in objection.problem]
            return [edit for must in musts for edit in await self._add(must)]
        if objection.raised_by == PERSON:
            intent, subject = read_change(objection.suggestion)
            if intent == "remove":
                return self._remove(subject)
            if intent == "restyle":
                return []
            return await (self._add(subject) if intent == "add" else self._replace(subject))
        if objection.raised_by == CODE:
            return await self._obey_rule()
        return await self._answer_question() if objection.check in (FAILURE, INCOMPLETE) else []

    def _change(self, **fields: object) -> Edits:
        return [(self.target.type, {"id": self.target.id, **fields})]

    def _extended(self, sentences: list[str], facts: list[str]) -> Edits:
        if not sentences:
            return []
        if self.target.type == "detail":
            return self._change(
                exception_flows=[*self.target.content["exception_flows"], *sentences], facts=facts
            )
        return self._change(body=" ".join([self.target.content["body"], *sentences]), facts=facts)

    async def _answer_question(self) -> Edits:
        if self.target.type not in ("detail", "section"):
            return []
        problem, is_failure = self.objection.problem[:_LONGEST_SHOWN], self.objection.check == FAILURE
        related = [self.state.elements[key] for key in self.objection.related if key in self.state.elements]
        shown = " ".join(sentences_in(related[0])[:1] if related else sentences_in(self.target))[
            :_LONGEST_SHOWN
        ]
        notes = (
            []
            if is_failure
            else closest(problem, notes_of(self.desk, self.state), lambda note: note.text)[:2]
        )
        texts = [note.text for note in notes]

        def fit(reply: Reply) -> bool:
            sentence = reply["answer"]
            sound = not invents_figures(sentence, [shown, problem, texts]) and not breaks_rules(
                self.desk, sentence
            )
            return (
                sound and share(problem, sentence) >= 0.3 and not repeats(sentence, sentences_in(self.target))
            )

        task, form = ("handle", opening("If ")) if is_failure else ("clarify", SENTENCE)
        reply = await written(
            self.desk, self.role, task, record(answer=form), fit, step=shown, problem=problem, notes=texts
        )
        if reply is None:
            return []
        used = cited([note for note in notes if share(note.text, reply["answer"]) >= SAME_SUBJECT])
        return self._extended([reply["answer"]], [*self.objection.facts, *used])

    async def _add(self, subject: str) -> Edits:
        subject = subject[:1].upper() + subject[1:_LONGEST_SHOWN]
        facts = [
            fact.id for fact in self.state.facts.values() if subject.casefold() in fact.quote.casefold()
        ][-1:]
        labels = must_labels(self.desk.inputs.brief.must)
        covers = [label for label, must in labels.items() if must.casefold() == subject.casefold()]
        need = Need(subject, "P0" if covers else "P1", facts, covers)
        if self.target.type == "module":
            taken = [f["name"] for module in self.state.of_type("module") for f in module.content["features"]]
            name = await feature_for(self.desk, self.role, need, taken)
            return self._change(
                features=[*self.target.content["features"], {"name": name, "priority": need.priority}]
            )
        if self.target.parent:
            requirement = await requirement_for(self.desk, self.role, need)
            return [("requirement", {**requirement, "id": NEW, "parent": self.target.parent})]
        if self.target.type != "section":
            return []
        said = [sentence for section in self.state.of_type("section") for sentence in sentences_in(section)]
        heading = subject.rstrip(".")
        sentences = await paragraph(self.desk, self.role, heading, subject, [], said, 3)
        if sentences and "section" in self.objection.suggestion.lower():
            return [("section", {"id": NEW, "heading": heading, "body": " ".join(sentences), "facts": facts})]
        return self._extended([s for s in sentences if share(subject, s) >= 0.5][:1], facts)

    def _remove(self, subject: str) -> Edits:
        target, named = self.target, named_in(subject, self.state)
        if not self.objection.allows_cut:
            return []
        siblings = [other for other in self.state.of_type("requirement") if other.parent == target.id]
        if target not in named and len(siblings) > 1:
            features = target.content["features"]
            about = " ".join([subject, *(element.text() for element in named)])
            gone = closest(about, features, lambda feature: feature["name"])[:1]
            return (
                self._change(features=[feature for feature in features if feature not in gone])
                if gone
                else []
            )
        if target.type != "section" or named or share(subject, target.content["heading"]) >= SAME_SUBJECT:
            return [("drop", {"id": target.id})]
        body = target.content.get("body", "")
        matching = [sentence for sentence in sentences_in(target) if share(subject, sentence) >= SAME_SUBJECT]
        for sentence in matching:
            body = body.replace(f"{sentence} ", "").replace(sentence, "")
        return self._change(body=body.strip()) if matching and body.strip() else []

    async def _replace(self, change: str) -> Edits:
        sentences = sentences_in(self.target)
        old = sentence_to_change(change, sentences) or (sentences[0] if len(sentences) == 1 else None)
        if old is None or not (new := await self._reworded(old, change)) or not carries(change, old, new):
            return []
        facts = [*self.target.facts, *[f.id for f in self.state.facts.values() if change in f.quote][-1:]]
        if self.target.type == "requirement":
            return self._change(
                statement=new, acceptance=await tests_for(self.desk, self.role, new), facts=facts
            )
        return self._change(**_swapped(self.target, old, new), facts=facts)

    async def _obey_rule(self) -> Edits:
        inputs, check = self.desk.inputs, self.objection.check
        for old in sentences_in(self.target):
            if any(hit.check == check for hit in check_text(inputs.checklists, old, inputs.brief.lang)):
                new = await self._reworded(old, f"{self.objection.problem} {self.objection.suggestion}")
                return self._change(**_swapped(self.target, old, new)) if new else []
        return []

    async def _reworded(self, old: str, change: str) -> str | None:
        def fit(reply: Reply) -> bool:
            new = reply["answer"]
            sound = not invents_figures(new, [old, change]) and not breaks_rules(self.desk, new)
            return sound and new != old and share(old, new) >= 0.5

        reply = await written(
            self.desk, self.role, "reword", record(answer=SENTENCE), fit,
            sentence=old[:_LONGEST_SHOWN], change=change[:_LONGEST_SHOWN],
        )  # fmt: skip
        return reply["answer"] if reply and len(old) <= _LONGEST_SHOWN else None


def _swapped(element: Element, old: str, new: str) -> Reply:
    """The fields that hold the sentence `old`, with `new` in its place."""

    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: swap(inner) for name, inner in value.items()}
        return [swap(item) for item in value] if isinstance(value, list) else value.replace(old, new)

    fields = {name: value for name, value in element.content.items() if name != "covers"}
    return {name: changed for name, value in fields.items() if (changed := swap(value)) != value}
