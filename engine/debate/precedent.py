"""Precedent: recall the accepted records that bear on a job, object to what goes against one, and relate."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.debate.answer import ANSWER
from engine.debate.context import Action, Stage, Step, Task, TurnContext, together
from engine.debate.prompt import DRAFT_SHARE, PromptContext, fitting, show_fact, windows
from engine.debate.replies import Form, Reply
from engine.debate.selector import Agenda
from engine.debate.subject import Ids
from engine.evidence.library import Library
from engine.records.base import Severity
from engine.records.entries import as_notes
from engine.records.evidence import Fact
from engine.records.objection import Objection
from engine.records.precedent import AcceptedRecord, Precedent, Precedents, Recalled, Relation
from engine.records.transcript import Element, State, Turn
from engine.safe import one_line

CHECK = "precedent.goes-against"
_RECORDS_SHARE = 0.2
_MOST_RECORD_TOKENS = 16_000
_GIST_PASSAGES = 2
_MOST_QUERIES = 30


class Recall(Reply):
    passages: list[str]


class Conflict(Reply):
    passage: str
    target: str
    problem: str
    suggestion: str
    severity: Severity


class Conflicts(Reply):
    conflicts: list[Conflict]


class Related(Reply):
    passage: str
    reason: str
    relation: Relation


class Relations(Reply):
    relations: list[Related]


class UnderPrecedent(Agenda):
    """The stages of a kind's agenda, with those of precedent around them."""

    def __init__(self, agenda: Agenda) -> None:
        super().__init__(agenda.inputs)
        self._agenda = agenda

    @property
    def speakers(self) -> list[str]:
        return self._agenda.speakers

    def drafting(self, state: State) -> Iterator[Stage]:
        yield self._by("researcher", RECALL)
        yield from self._agenda.drafting(state)
        yield self._by("arbiter", RELATE) if self.inputs.mode == "single" else self._by("reviewer", OBJECT)

    def answering(self, state: State, action: Action = ANSWER) -> Iterator[Stage]:
        return self._agenda.answering(state, action)

    def closing(self, state: State) -> Iterator[Stage]:
        if not any(map(RELATE.made, state.turns)):
            yield from self._agenda.closing(state)
            yield self._by("arbiter", RELATE)

    def _by(self, role: str, action: Action) -> Stage:
        """Not every job has every seat."""
        return [Step(next(each for each in (role, "reviewer", "writer") if each in self.speakers), action)]


class _Shelf:
    """The records as one turn sees them. They stay out of the run's library, where they would crowd out
    the user's evidence, until a passage is picked."""

    def __init__(self, context: TurnContext, draft: Sequence[Element] = ()) -> None:
        self._context, self.turn = context, Turn()
        self._records = {record.source.name: record for record in context.inputs.records}
        queries = [*context.subject.topics(), *(element.text() for element in draft)][:_MOST_QUERIES]
        self.shown = {f"P{passage.id[1:]}": passage for passage in self._select(queries)}

    def _select(self, queries: list[str]) -> list[Fact]:
        """All if they fit. Else what a search finds, and what each decided: a conflict may share no word."""
        context, records = self._context, self._records
        library = Library([record.source for record in records.values()])
        budget = min(context.budget(_RECORDS_SHARE), _MOST_RECORD_TOKENS)
        if library.tokens <= budget:
            return library.passages()
        found = library.select(queries, budget // 2)
        first = {passage.source for passage in [*found, *context.state.facts.values()]}
        gists = [
            [p for p in library.passages(name) if p.line_end >= records[name].decision_line][:_GIST_PASSAGES]
            for name in sorted(records, key=lambda name: name not in first)
        ]
        for gist in fitting(gists, budget // 2, lambda gist: self._show({p.id: p for p in gist})):
            found += gist
        if records.keys() - {passage.source for passage in found}:
            text = context.gettext("Some accepted records were searched, but not shown to any model.")
            self.turn.warnings = [text]
        return sorted({p.id: p for p in found}.values(), key=lambda passage: int(passage.id[1:]))

    def _show(self, passages: dict[str, Fact]) -> str:
        lines = []
        for name, own in groupby(passages.items(), key=lambda item: item[1].source):
            lines.append(f"# {self._records[name].title} ({self._records[name].path})")
            lines += [show_fact(passage.model_copy(update={"id": key})) for key, passage in own]
        return "\n".join(lines)

    def prompt(self) -> PromptContext:
        return self._context.prompt().add("records", self._show(self.shown))

    def pick(self, key: str) -> tuple[AcceptedRecord, Fact]:
        """Put a passage on the record, and its file among the run's sources."""
        library, passage = self._context.library, self.shown[key]
        record = self._records[passage.source]
        if not library.passages(passage.source):
            library.add(record.source)
            self.turn.sources.append(record.source)
        own = {(fact.line_start, fact.quote): fact for fact in library.passages(passage.source)}
        seen = [(p.line_start, p.quote) for p in self.shown.values() if p.source == passage.source]
        self.turn.read = list(dict.fromkeys([*self.turn.read, *(own[place].id for place in seen)]))
        fact = own[passage.line_start, passage.quote]
        self.turn.facts += [fact] * (fact not in self.turn.facts)
        return record, fact


async def _recall(context: TurnContext) -> Turn:
    """Let the authors know beforehand what binds them."""
    draft = list(context.subject.targets(context.state).values())
    shelf = _Shelf(context, draft)
    if not shelf.shown:
        return shelf.turn
    prompt = shelf.prompt().add("options", "\n".join(context.inputs.brief.options)).overview()
    reply = await context.ask(Task("recall", prompt, Form(Recall, passages=shelf.shown), 400))
    records = [shelf.pick(key)[0] for key in (reply.passages if reply else [])]
    names = dict.fromkeys(f"{record.source.name}: {record.title}" for record in records)
    shelf.turn.entries = [Recalled(recalled=list(names))]
    return shelf.turn


async def _object(context: TurnContext) -> Turn:
    subject, state = context.subject, context.state
    draft = list(subject.targets(state).values())
    shelf = _Shelf(context, draft)
    if not shelf.shown:
        return shelf.turn
    earlier = [objection for objection in state.objections.values() if objection.check == CHECK]

    async def read(part: list[Element]) -> list[Conflict]:
        ids = [element.id for element in part]
        prompt = shelf.prompt().elements(part).history(earlier, "raised_before")
        form = Form(Conflicts, passage=shelf.shown, target=ids)
        return (await context.ask_or_fail(Task("precedent", prompt, form, 2000, about=ids))).conflicts

    parts = windows(draft, context.budget(DRAFT_SHARE), lambda element: subject.show([element]))
    conflicts = [conflict for found in await together(map(read, parts)) for conflict in found]
    ids = Ids(state)
    raised = {
        (o.target, state.facts[fact].source)
        for o in earlier
        for fact in o.facts
        if o.outcome != "fixed" and fact in state.facts
    }
    for conflict in conflicts:
        record, fact = shelf.pick(conflict.passage)
        if (conflict.target, fact.source) in raised:
            continue
        raised.add((conflict.target, fact.source))
        problem = context.gettext(
            '{problem} The accepted record {path} says: "{quote}"',
            problem=conflict.problem, path=record.path, quote=one_line(fact.quote),
        )  # fmt: skip
        objection = Objection(
            id=ids.next("O"), round=1, check=CHECK, problem=problem, facts=[fact.id], allows_cut=True,
            **conflict.model_dump(include={"target", "suggestion", "severity"}),
        )  # fmt: skip
        shelf.turn.objections.append(subject.place(objection))
    return shelf.turn


async def _relate(context: TurnContext) -> Turn:
    subject, state = context.subject, context.state
    shelf = _Shelf(context, list(subject.targets(state).values()))
    if not shelf.shown:
        return shelf.turn
    own = [entry for turn in state.turns if turn.speaker == context.step.speaker for entry in turn.entries]
    outcome = json.dumps(as_notes(own), ensure_ascii=False, default=str) if own else ""
    prompt = shelf.prompt().overview().add("outcome", outcome)
    prompt.history([o for o in state.objections.values() if o.check == CHECK], "objections")
    reply = await context.ask(Task("relate", prompt, Form(Relations, passage=shelf.shown), 1500))
    if reply is None:
        text = context.gettext("No usable reply said how the result stands to the accepted records.")
        shelf.turn.warnings.append(text)
    precedents: dict[str, Precedent] = {}
    # Keeping to one part of a record does not make up for going against another.
    for said in sorted(reply.relations if reply else [], key=lambda said: said.relation == "follows"):
        record, fact = shelf.pick(said.passage)
        precedent = Precedent(
            record=record.path,
            title=record.title,
            relation=said.relation,
            reason=said.reason,
            facts=[fact.id],
        )
        precedents.setdefault(record.path, precedent)
    shelf.turn.entries = [Precedents(precedents=list(precedents.values()))]
    return shelf.turn


RECALL = Action("recall", _recall)
OBJECT = Action("precedent", _object)
RELATE = Action("relate", _relate)
