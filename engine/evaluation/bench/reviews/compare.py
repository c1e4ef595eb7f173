"""Review each document in both ways, and have the lists judged. Every paid reply is found again."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from engine.debate.context import together
from engine.errors import ModelError
from engine.evaluation.bench.baselines import tokens_of
from engine.evaluation.bench.reviews import asking
from engine.evaluation.bench.reviews.scores import (
    MOOT,
    ONE_CALL,
    Compared,
    Comparison,
    Score,
    marks_of,
    summed,
)
from engine.evaluation.bench.reviews.specs import Finding, Spec
from engine.evaluation.bench.trials import finished, run_for
from engine.evaluation.stances.cache import ReplyCache
from engine.jobs.prepare import prepare
from engine.kinds.job import Job
from engine.models.caller import Caller
from engine.models.pool import ModelPool
from engine.records.base import ROLE_NAMES
from engine.records.objection import Objection, by_urgency
from engine.settings import Settings

_WHERE_CHARACTERS = 60


@dataclass(frozen=True)
class _Reviewed:
    spec: Spec
    text: str
    lists: dict[str, list[Finding]]
    compared: Compared


def compare(
    specs: Sequence[Spec], settings: Settings, judging: Settings | None, notice: Callable[[str], None]
) -> Comparison:
    """`judging` has the judge's model. Without it, the lists are only made."""

    async def run() -> Comparison:
        async with ModelPool(settings, ROLE_NAMES, notice) as pool:
            reviewed = await together(_review(spec, settings, pool, notice) for spec in specs)
            model, judge = pool.model_name(asking.ROLE), None
        if judging:
            async with ModelPool(judging, [asking.ROLE], notice) as pool:
                await together(_judge(each, judging, pool) for each in reviewed)
                judge = pool.model_name(asking.ROLE)
        documents = [each.compared for each in reviewed]
        totals = {side: summed([each.scores[side] for each in documents]) for side in (MOOT, ONE_CALL)}
        return Comparison(model=model, judge=judge, totals=totals, documents=documents)

    return asyncio.run(run())


@asynccontextmanager
async def _calling(settings: Settings, pool: ModelPool) -> AsyncIterator[tuple[Caller, ReplyCache]]:
    cache = ReplyCache(settings.home / "bench", f"{pool.model_name(asking.ROLE)} {settings.base_url}")
    try:
        yield Caller(pool, cache, token_budget=settings.token_budget, max_cost=settings.max_cost), cache
    except ModelError:
        cache.forget_rejected()
        raise


async def _review(
    spec: Spec, settings: Settings, pool: ModelPool, notice: Callable[[str], None]
) -> _Reviewed:
    inputs = prepare(Job.of(kind="review", files=[str(spec.path)]), settings)
    text = inputs.documents[0].text
    result = await finished(*run_for(inputs, ["review"], settings, pool), settings, pool, spec.path.name)
    ours = [_finding(o) for o in by_urgency(result.objections) if o.outcome == "upheld"]
    if (plain := spec.one_call) is not None:
        tokens: int | None = asking.tokens_of_stored(text, plain)
    else:
        async with _calling(settings, pool) as (caller, cache):
            plain = await asking.one_call(caller, text)
        tokens = tokens_of(cache.used) or None
    notice(f"{spec.path.name}: {len(ours)} findings from Moot, {len(plain)} from one call")
    scores = {
        MOOT: Score(findings=len(ours), tokens=result.usage.tokens),
        ONE_CALL: Score(findings=len(plain), tokens=tokens),
    }
    compared = Compared(
        name=spec.path.name, run_id=result.run_id, one_call_stored=spec.one_call is not None, scores=scores
    )
    return _Reviewed(spec, text, {MOOT: ours, ONE_CALL: plain}, compared)


def _finding(objection: Objection) -> Finding:
    """Like the plain call's: no check, severity or fix tells the judge whose it is."""
    where = (objection.quote or "Whole document")[:_WHERE_CHARACTERS]
    return Finding(where=where, problem=objection.problem)


async def _judge(reviewed: _Reviewed, settings: Settings, pool: ModelPool) -> None:
    compared, gaps = reviewed.compared, reviewed.spec.gaps
    async with _calling(settings, pool) as (caller, _):
        compared.judged = await asking.judge(caller, reviewed.text, gaps, reviewed.lists)
    for side, marks in marks_of(compared.judged, len(gaps)).items():
        compared.scores[side].marks = marks
