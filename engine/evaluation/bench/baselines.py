"""What the debate has to beat: one well-prompted call, and a majority of such calls."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from engine.debate.context import together
from engine.debate.prompt import fenced, show_facts
from engine.debate.replies import object_schema
from engine.debate.roles import fill
from engine.evaluation.bench.cases import Case
from engine.evaluation.prompts import prompts
from engine.evidence.library import Library
from engine.models.caller import Caller
from engine.models.pool import ModelPool
from engine.models.request import Request
from engine.records.events import Call, Event
from engine.records.evidence import Fact
from engine.runs.trace import Trace
from engine.settings import Settings

UNSETTLED = "The sources cannot settle this"
NO_ANSWER = "No usable answer"
ROLE = "arbiter"

_SOURCES_SHARE = 0.6
_VOTING_TEMPERATURE = 0.7
_FEWEST_VOTES = 3


def _prompt(sources: str, question: str, options: Sequence[str]) -> str:
    shown = fenced("sources", sources)
    return fill(prompts().baseline.prompt, sources=shown, question=question, options=[*options, UNSETTLED])


@dataclass
class _Meter:
    """A journal that knows which of its calls one method used, made now or recalled."""

    trace: Trace
    used: list[Call] = field(default_factory=list)

    def recall(self, key: str) -> Call | None:
        if call := self.trace.recall(key):
            self.used.append(call)
        return call

    def record(self, event: Event) -> None:
        self.trace.record(event)
        if isinstance(event.content, Call):
            self.used.append(event.content)

    def calls(self) -> list[Call]:
        return []


class Baseline:
    """One method's try at one case."""

    def __init__(self, case: Case, trace: Trace, pool: ModelPool, settings: Settings) -> None:
        self._case, self._meter = case, _Meter(trace)
        self._reason_limit = (
            {"maxLength": prompts().baseline.short_reason} if pool.profile(ROLE).small else {}
        )
        self._caller = Caller(
            pool, self._meter, token_budget=settings.token_budget, max_cost=settings.max_cost
        )
        room = int(pool.profile(ROLE).context_tokens * _SOURCES_SHARE)
        self.shown: list[Fact] = Library(case.sources).select([case.question, *case.options], room)

    @property
    def calls(self) -> list[Call]:
        return self._meter.used

    async def one_call(self, options: Sequence[str], sample: int = 0) -> str:
        """Sample 0 is the model's likeliest answer; others are drawn at random."""
        wording = prompts().baseline
        worked = wording.example
        example = (
            _prompt(worked.sources, worked.question, worked.options),
            json.dumps({"reason": worked.reason, "answer": worked.answer}),
        )
        reason = {"type": "string", **self._reason_limit}
        choice = {"type": "string", "enum": [*options, UNSETTLED]}
        request = Request(
            role=ROLE, task="baseline", system=fill(wording.system, unsettled=UNSETTLED), examples=[example],
            prompt=_prompt(show_facts(self.shown), self._case.question, options),
            schema=object_schema({"reason": reason, "answer": choice}),
            max_tokens=1200, temperature=_VOTING_TEMPERATURE if sample else 0, sample=sample,
        )  # fmt: skip
        answer = await self._caller.ask(request)
        return answer.value["answer"] if answer.value else NO_ANSWER

    async def vote(self, budget_tokens: int) -> str:
        """The likeliest answers in both orders, then random ones in shuffled orders, up to the budget.

        The orders do not depend on the one given, so a vote is the same in either.
        """
        options = sorted(self._case.options)
        ballots = await together(self.one_call(order) for order in (options, options[::-1]))
        each = tokens_of(self.calls) / len(ballots)
        wanted = max(_FEWEST_VOTES, math.ceil(budget_tokens / each) if each else 0) | 1
        ballots += await together(
            self.one_call(Random(sample).sample(options, len(options)), sample)
            for sample in range(1, wanted - len(ballots) + 1)
        )
        counted = Counter(ballot for ballot in ballots if ballot != NO_ANSWER)
        return counted.most_common(1)[0][0] if counted else NO_ANSWER


def tokens_of(calls: Sequence[Call]) -> int:
    """Counts nothing for a call whose endpoint reported no usage."""
    return sum(call.tokens or 0 for call in calls)
