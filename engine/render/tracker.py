"""CSV for a tracker: a PRD's requirements, or the objections of any other result."""

import csv
import io
import re
from collections.abc import Iterable

from engine.kinds.prd.record import PRD, NonFunctional, Requirement
from engine.kinds.result import Result
from engine.render import phrases
from engine.render.labels import Labels
from engine.safe import one_line, strip_controls

_LONGEST_TITLE = 250  # Trackers commonly refuse more than 255 characters.
# A spreadsheet that expects semicolons starts a new cell after each one, and a new row on each line.
_FORMULA = re.compile(r"""(?:^\s*|;)(?=["]*[=+\-@＝＋－＠])""", re.MULTILINE)


def to_csv(result: Result) -> str:
    t = Labels(result.brief.lang)
    rows = _requirements(result, result.prd, t) if result.prd else _objections(result, t)
    written = io.StringIO()
    csv.writer(written).writerows(
        [_FORMULA.sub(r"\g<0>'", strip_controls(cell)) for cell in row] for row in rows
    )
    # Without the byte order mark, Excel reads Chinese in the machine's legacy encoding.
    return "\ufeff" + written.getvalue()


def _requirements(result: Result, prd: PRD, t: Labels) -> list[list[str]]:
    modules = {module.id: module.name for module in prd.modules}
    facts = {fact.id: phrases.fact_location(fact, t) for fact in result.facts}
    standing = result.standing()

    def row(part: Requirement | NonFunctional, *particulars: str) -> list[str]:
        return [
            part.id,
            phrases.shorten(part.statement, _LONGEST_TITLE),
            part.statement,
            *particulars,
            _lines(facts.get(name, name) for name in part.facts),
            _lines(f"{item.id} {item.problem}" for item in standing if item.target == part.id),
        ]

    header = "id summary description priority module acceptance covers evidence standing"
    rows = [list(map(t, header.split()))]
    for item in prd.requirements:
        tests = _lines(phrases.acceptance_sentence(test, t) for test in item.acceptance)
        rows.append(
            row(item, item.priority, modules.get(item.module, item.module), tests, _lines(item.covers))
        )
    return rows + [row(item, "", item.category, item.verification, "") for item in prd.non_functional]


def _objections(result: Result, t: Labels) -> list[list[str]]:
    header = [
        "id",
        "summary",
        "severity",
        "outcome",
        "check",
        "target",
        "quote",
        "problem",
        "suggestion",
        "rationale",
        "related_lines",
    ]
    return [list(map(t, header))] + [
        [
            item.id,
            phrases.shorten(item.problem, _LONGEST_TITLE),
            t(item.severity),
            t(item.outcome),
            item.check,
            phrases.finding_location(item),
            item.quote or "",
            item.problem,
            item.suggestion,
            item.reason,
            phrases.mentioned(item),
        ]
        for item in result.objections
    ]


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(map(one_line, texts))
