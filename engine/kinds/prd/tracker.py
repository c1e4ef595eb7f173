"""A PRD's requirements as rows for a tracker."""

from collections.abc import Iterable

from engine.kinds.prd.acceptance import acceptance_sentence
from engine.kinds.prd.record import PRD, NonFunctional, Requirement
from engine.records.result import BaseResult
from engine.render import phrases
from engine.render.labels import Labels
from engine.safe import one_line


def requirement_rows(result: BaseResult, prd: PRD, t: Labels) -> list[list[str]]:
    modules = {module.id: module.name for module in prd.modules}
    facts = {fact.id: phrases.fact_location(fact, t) for fact in result.facts}
    standing = result.standing()

    def row(part: Requirement | NonFunctional, *particulars: str) -> list[str]:
        return [
            part.id,
            phrases.shorten(part.statement, phrases.LONGEST_TITLE),
            part.statement,
            *particulars,
            _lines(facts.get(name, name) for name in part.facts),
            _lines(f"{item.id} {item.problem}" for item in standing if item.target == part.id),
        ]

    header = "id summary description priority module acceptance covers evidence standing"
    rows = [list(map(t, header.split()))]
    for item in prd.requirements:
        tests = _lines(acceptance_sentence(test, t) for test in item.acceptance)
        rows.append(
            row(item, item.priority, modules.get(item.module, item.module), tests, _lines(item.covers))
        )
    return rows + [row(item, "", item.category, item.verification, "") for item in prd.non_functional]


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(map(one_line, texts))
