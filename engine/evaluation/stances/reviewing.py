"""Put cases to a stance: its rules always, and its questions when there is a model."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from engine.checks.rules import RuleHit, check_document, check_sample
from engine.errors import ModelError
from engine.evaluation.stances.cache import ReplyCache
from engine.evaluation.stances.cases import Case, check_id
from engine.evaluation.stances.scoring import Flag
from engine.language import detect_language
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.models.caller import Caller

ROLE = "reviewer"
_STATEMENTS_A_CALL = 10
_LONGEST_REPLY = 8000

Flags = dict[Case, list[Flag]]


@dataclass(frozen=True)
class Model:
    name: str
    caller: "Caller"
    cache: ReplyCache
    roles: dict[str, dict[str, Any]]
    """The project's role overrides."""

    @property
    def reply_tokens(self) -> int:
        return min(_LONGEST_REPLY, self.caller.profile(ROLE).context_tokens // 4)

    @property
    def prompt_tokens(self) -> int:
        """What leaves room for a reply, and for that reply again if it is sent back."""
        return self.caller.profile(ROLE).context_tokens - 2 * self.reply_tokens


@asynccontextmanager
async def open_model(settings: Settings | None, notify: Callable[[str], None]) -> AsyncIterator[Model | None]:
    """The reviewer's model, behind the cache. With no settings there is none, and no heavy import."""
    if settings is None:
        yield None
        return
    from engine.kinds.registry import project_roles
    from engine.models.caller import Caller
    from engine.models.pool import ModelPool

    roles = project_roles(settings.project_dir)
    async with ModelPool(settings, [ROLE], notify) as pool:
        await pool.prepare()
        for warning in pool.warnings("en"):
            notify(warning)
        (route,) = pool.routes
        cache = ReplyCache(settings.home, f"{route.name} {route.endpoint.base_url}")
        caller = Caller(pool, cache, token_budget=settings.token_budget, max_cost=settings.max_cost)
        try:
            yield Model(route.name, caller, cache, roles)
        except ModelError:
            cache.forget_rejected()
            raise
        for warning in caller.warnings:
            notify(warning)


async def review(checklist: Checklist, cases: Sequence[Case], model: Model | None, sample: int = 0) -> Flags:
    findings = {case: _by_rules(checklist, case) for case in cases}
    if model is None:
        return findings
    batches = _batches(checklist, cases, model)
    tasks = [asyncio.ensure_future(_by_model(model, checklist, batch, sample)) for batch in batches]
    try:
        for found in await asyncio.gather(*tasks):
            for case, finding in found:
                findings[case].append(finding)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return findings


def _by_rules(checklist: Checklist, case: Case) -> list[Flag]:
    if case.row is None:
        hits = check_document([checklist], case.source, "en")
        return [_from_hit(hit, (hit.line, *hit.related_lines) if hit.line else ()) for hit in hits]
    checks = [check for check in checklist.checks if case.judges(check.id)]
    hits = [hit for check in checks for hit in check_sample(check, case.source.text, checklist.strictness)]
    return [_from_hit(hit, ()) for hit in hits]


def _from_hit(hit: RuleHit, lines: tuple[int, ...]) -> Flag:
    words = tuple(word.lower() for word in hit.found)
    return Flag(check_id(hit.check), lines, hit.severity, hit.problem, "rule", words)


def _batches(checklist: Checklist, cases: Sequence[Case], model: Model) -> Iterator[list[Case]]:
    """Each document, and lists of the statements that are labelled for the same check."""
    statements: dict[tuple[frozenset[str] | None, int], list[Case]] = defaultdict(list)
    most = min(_STATEMENTS_A_CALL, model.caller.profile(ROLE).tasks_per_call)
    for case in cases:
        asked = [check for check in checklist.checks if not check.rule_only and case.judges(check.id)]
        if asked and case.row is None:
            yield [case]
        elif asked:
            # A question about the whole text would set unrelated statements against each other.
            size = 1 if any(check.scope == "document" for check in asked) else most
            statements[case.checks, size].append(case)
    for (_, size), alike in statements.items():
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


async def _by_model(
    model: Model, checklist: Checklist, batch: list[Case], sample: int
) -> list[tuple[Case, Flag]]:
    from engine.kinds.review.alone import review_alone

    is_document = batch[0].row is None
    text = "".join(f"- {case.source.text}\n" for case in batch)
    # A file's name could give its label away.
    source = (
        batch[0].source.model_copy(update={"name": "document" + PurePath(batch[0].source.name).suffix})
        if is_document
        else Source(name="statements", format="markdown", text=text)
    )
    objections = await review_alone(
        model.caller, checklist, source, lang=detect_language(source.text), sample=sample, roles=model.roles
    )
    if is_document:
        return [(batch[0], _from_objection(item, _lines(item))) for item in objections]
    return [
        (case, _from_objection(item, ()))
        for item in objections
        for line, case in enumerate(batch, 1)
        if len(batch) == 1 or line in _lines(item)
    ]


def _lines(objection: Objection) -> tuple[int, ...]:
    return tuple(line for line in (objection.line, *objection.related_lines) if line)


def _from_objection(objection: Objection, lines: tuple[int, ...]) -> Flag:
    return Flag(check_id(objection.check), lines, objection.severity, objection.problem, "model")
