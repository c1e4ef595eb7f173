"""What a speaker has during its turn: the record so far, the sources, and a way to ask its model."""

import asyncio
import hashlib
import json
import math
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from engine.debate import lookups
from engine.debate.allowance import ReadingAllowance
from engine.debate.gates import copied_text, is_taken_from, wrong_sums_in
from engine.debate.lookup_service import Asker, LookupService
from engine.debate.prompt import PromptContext, fenced_in_turn
from engine.debate.replies import AReply, Form, descriptions, shape
from engine.debate.roles import Role, fill
from engine.debate.subject import Subject
from engine.errors import ModelError
from engine.evidence.library import Library
from engine.evidence.tokens import estimate_tokens
from engine.language import language_name, translate
from engine.models.request import Answer, Profile, Request
from engine.records.base import StopReason
from engine.records.checklist import Check
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import State, Turn, strings_in

if TYPE_CHECKING:
    from engine.models.caller import Caller
    from engine.settings import Settings

Item = TypeVar("Item")

_REPLY_SHARE = 0.3
_SAMPLES_PER_TRY = 1000
_FRAME_SHARE = 0.1
_OFFER_TOKENS = 700
_LEAST_LOOKUP_TOKENS = 300


@dataclass(frozen=True)
class Action:
    """Something that a speaker can do with a turn. The trace knows it by its name."""

    name: str
    work: Callable[["TurnContext"], Awaitable[Turn]] = field(compare=False)

    async def perform(self, context: "TurnContext") -> Turn:
        """The turn, with the passages that its prompts were the first to show."""
        turn = _written_out(await self.work(context), context)
        read = {*turn.read, *context.shown} - context.state.read
        return turn.model_copy(update={"read": sorted(read, key=lambda fact_id: int(fact_id[1:]))})

    def made(self, turn: Turn) -> bool:
        return turn.action == self.name


def _written_out(turn: Turn, context: "TurnContext") -> Turn:
    """What was said keeps the figures of its time, whatever later patches do to the draft."""
    if not (turn.moves or turn.objections):
        return turn
    draft = context.state.elements
    was = context.subject.writing_out(draft)
    now = context.subject.writing_out({**draft, **{element.id: element for element in turn.elements}})
    objections = [
        each.model_copy(update={"problem": was(each.problem), "suggestion": was(each.suggestion)})
        for each in turn.objections
    ]
    moves = []
    for move in turn.moves:
        patches = [
            p.model_copy(update={"before": was(p.before), "after": now(p.after)}) for p in move.patches
        ]
        moves.append(move.model_copy(update={"text": now(move.text), "patches": patches}))
    return turn.model_copy(update={"objections": objections, "moves": moves})


@dataclass(frozen=True)
class Step:
    """One turn to be taken."""

    speaker: str
    action: Action
    round: int = 0
    repeat: int = 0
    """Tells apart the steps of one speaker, action and round."""
    stop_reason: StopReason | None = None

    @property
    def key(self) -> str:
        return f"{self.speaker}/{self.action.name}/{self.round}.{self.repeat}"

    def made(self, turn: Turn) -> bool:
        same_time = (turn.round, turn.repeat) == (self.round, self.repeat)
        return same_time and turn.speaker == self.speaker and self.action.made(turn)


Stage = list[Step]
"""Steps that do not depend on each other, and so are prepared at the same time."""


@dataclass(frozen=True)
class Task(Generic[AReply]):
    """One thing to ask of the speaker's model. `name` finds its prompt in the role's file."""

    name: str
    prompt: PromptContext
    form: Form[AReply]
    max_tokens: int
    variables: Mapping[str, object] = field(default_factory=dict)
    about: Iterable[str] = ()
    """What tells it from the step's other tasks of this name, such as the ids that it deals with."""
    gate: Callable[[AReply], list[str]] | None = None
    trust_repaired: Callable[[AReply], bool] | None = None
    """Whether a reply recovered from broken JSON may be used. Without it, every such reply may."""
    keeps_whole_items: bool = False
    """Whether the finished items of a reply that was cut off may be used."""
    sample: int = 0
    tools: lookups.Tools = lookups.ALL_TOOLS
    """The lookups that suit it. Of these, those that can help are offered."""


@dataclass(frozen=True)
class TurnContext:
    subject: Subject
    library: Library
    caller: "Caller"
    state: State
    """The record as it stood when the stage began."""
    step: Step
    settings: "Settings | None" = None
    failed_tries: int = 0
    """How often this run has stopped on an error. Each resume gives a silent speaker fresh calls."""
    in_run: bool = True
    """False for a measurement, whose replies are found again by their wording and not by their step."""
    lookup_service: LookupService | None = None
    """Without one, nothing can be looked up."""
    allowance: float = math.inf
    """The tokens that the run's budgets buy."""
    shown: set[str] = field(default_factory=set)
    """The ids of the passages that this turn's calls have held."""

    @property
    def inputs(self) -> Inputs:
        return self.subject.inputs

    @property
    def profile(self) -> Profile:
        return self.caller.profile(self.step.speaker)

    @property
    def role(self) -> Role:
        return self.subject.role(self.step.speaker, small=self.profile.small)

    @property
    def reading(self) -> ReadingAllowance:
        return ReadingAllowance(self.profile.context_tokens, self.allowance)

    def gettext(self, message: str, /, **values: object) -> str:
        return translate(self.inputs.brief.lang, message, **values)

    def says_nothing(self, text: str) -> bool:
        """Where a sentence is asked for, a weak model gives ids, a list's numbering or a row of dots."""
        known = (self.library, self.state.elements, self.state.objections)
        words = [word for word in re.findall(r"\w+", text) if not any(word in ids for ids in known)]
        return bool(text) and len(words) <= 1 and all(map(str.isdigit, words))

    def as_reason(self, text: str) -> str:
        if self.says_nothing(text):
            return self.gettext("It wrote only “{text}”, and gave no reason.", text=text)
        return text

    def own_reason(self, reason: str, objection: Objection) -> str:
        """A weak model gives the objection back, which must not pass for a reason."""
        if not self.says_nothing(reason) and is_taken_from(reason, objection.problem):
            return self.gettext("It only repeated the objection, and gave no reason.")
        return self.as_reason(reason)

    def budget(self, share: float) -> int:
        """A share of the speaker's context, in tokens."""
        return int(self.profile.context_tokens * share)

    def checks(self) -> list[Check]:
        """What the reviewers will ask. Authors are told beforehand."""
        return [
            check for checklist in self.inputs.checklists for check in checklist.checks if not check.rule_only
        ]

    def batches(self, tasks: Sequence[Item]) -> list[Sequence[Item]]:
        size = self.profile.tasks_per_call
        return [tasks[start : start + size] for start in range(0, len(tasks), size)]

    def prompt(self) -> PromptContext:
        return PromptContext(
            self.subject, self.library, self.state, self.role, self.reading, self.step.speaker
        )

    async def ask(self, task: Task[AReply]) -> AReply | None:
        """The last reply that fits the form, even if it failed the gate; None if there was none."""
        answer = await self._answer(task)
        return None if answer.value is None else task.form.model.model_validate(answer.value)

    async def ask_or_fail(self, task: Task[AReply]) -> AReply:
        """Ask a speaker without whom there is no result. Silence never passes for approval."""
        role = self.step.speaker
        for attempt in range(self.failed_tries + 1):
            answer = await self._answer(replace(task, sample=task.sample + attempt * _SAMPLES_PER_TRY))
            # A wrong sum that its author keeps is flagged in the result, and stops no run.
            if answer.value is not None and set(answer.problems) <= set(wrong_sums_in(answer.value, "")):
                return task.form.model.model_validate(answer.value)
        cause = answer.problems[0].rstrip(".")
        raise ModelError(
            f"The {role} gave no usable reply to its task '{task.name}' ({cause}). "
            f"If that happens again, name another model with --role-model {role}=MODEL."
        )

    async def _answer(self, task: Task[AReply]) -> Answer:
        """Ask, and ask again with what the speaker looked up, until it answers or has had its rounds."""
        task.prompt.shrink_to(self.budget(1 - _FRAME_SHARE) - min(task.max_tokens, self.budget(_REPLY_SHARE)))
        found: list[str] = []
        while True:
            request = self._request(task, found)
            self.shown.update(task.prompt.citable)
            left = self.budget(1) - estimate_tokens(request.prompt) - request.max_tokens - _OFFER_TOKENS
            room = min(self.reading.looked_up, left)
            tools = self._tools(task, request.key, room) if len(found) < lookups.MOST_ROUNDS else ()
            if not tools:
                return await self.caller.ask(request)
            answer = await self.caller.ask(lookups.offered_in(request, tools, self.role))
            if not (wanted := lookups.wanted_in(answer.value)):
                return Answer(lookups.answer_in(answer.value, request.schema).value, answer.problems)
            found.append(await self._look_up(task, request.key, wanted, max(room, _LEAST_LOOKUP_TOKENS)))

    def _tools(self, task: Task[AReply], key: str, room: int) -> lookups.Tools:
        if not self.lookup_service:
            return ()
        if self.lookup_service.was_asked(key):
            return lookups.ALL_TOOLS
        if room < _LEAST_LOOKUP_TOKENS or not lookups.most_at_once(self.role):
            return ()
        sums, reads = self.library.has_table, not task.prompt.is_whole
        return [tool for tool in task.tools if (sums if tool is lookups.QueryTable else reads)]

    async def _look_up(self, task: Task[AReply], key: str, wanted: list[lookups.Wanted], room: int) -> str:
        assert self.lookup_service
        citable, results = task.prompt.citable, []
        for number, each in enumerate(wanted):
            asker = Asker(self.step.speaker, task.name, f"{key}/{task.sample}/{number}")
            seen = set(citable)
            found = await self.lookup_service.look_up(asker, each, room // len(wanted), seen, self.role)
            citable += [fact.id for fact in found.facts if fact.id not in seen]
            results.append(f"{each.model_dump_json()}\n{str(found) or self.role.phrase('nothing_found')}")
        return "\n\n".join(results)

    def _request(self, task: Task[AReply], found: Sequence[str]) -> Request:
        role, read = self.role, task.form.model.model_validate
        schema = task.form.schema(role, facts=task.prompt.citable)
        variables = {**self.subject.variables(self.state), **task.variables, "phrases": role.phrases}
        advice = fill(role.advice.get(task.name, ""), **variables)
        example = role.examples.get(task.name)
        unoriginal = {*descriptions(schema), *(strings_in(json.loads(example.reply)) if example else [])}
        about = hashlib.sha256(" ".join(task.about).encode(errors="replace")).hexdigest()[:10]
        looked_up = fenced_in_turn((role.phrase("looked_up"), text) for text in found)
        material = f"{task.prompt}\n{looked_up}" if found else str(task.prompt)
        gate, trust = task.gate, task.trust_repaired
        return Request(
            role=self.step.speaker,
            task=task.name,
            key=f"{self.step.key}/{task.name}/{about}{f'+{len(found)}' if found else ''}"
            if self.in_run
            else "",
            system=role.phrase("system"),
            prompt=role.phrase(
                "frame",
                material=material,
                name=self.step.speaker,
                role=role,
                task=fill(role.tasks[task.name], **variables, advice=advice),
                language=language_name(self.inputs.brief.lang),
                shape=shape(schema),
            ),
            examples=[(example.prompt, example.reply)] if example else (),
            schema=schema,
            max_tokens=min(task.max_tokens, self.budget(_REPLY_SHARE)),
            temperature=role.temperature,
            sample=task.sample,
            attempts=role.attempts.get(task.name, Request.attempts),
            keeps_whole_items=task.keeps_whole_items,
            gate=lambda reply: (
                copied_text(reply, unoriginal)
                + wrong_sums_in(reply, material)
                + (gate(read(reply)) if gate else [])
            ),
            trust_repaired=(lambda reply: trust(read(reply))) if trust else None,
        )


async def together(work: Iterable[Awaitable[Item]]) -> list[Item]:
    """Run a turn's calls at once. After a failure the others finish first, since they are paid for."""
    outcomes = await asyncio.gather(*work, return_exceptions=True)
    results = []
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
