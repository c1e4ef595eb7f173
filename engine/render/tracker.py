"""CSV for a tracker: a PRD's requirements, or the objections of any other result."""

import csv
import io
import re

from engine.records.prd import PRD
from engine.records.result import Result
from engine.render import phrases
from engine.render.labels import Labels
from engine.render.safe import one_line, strip_controls

# A spreadsheet that expects semicolons starts a new cell after each one, and a new row on each line.
_FORMULA = re.compile(r"""(?:^\s*|;)(?=["]*[=+\-@＝＋－＠])""", re.MULTILINE)


def to_csv(result: Result) -> str:
    t = Labels(result.brief.lang)
    rows = _requirements(result, result.prd, t) if result.prd else _objections(result, t)
    # Without the byte order mark, Excel reads Chinese in the machine's legacy encoding.
    written = io.StringIO("\ufeff")
    written.seek(1)
    csv.writer(written).writerows(
        [_FORMULA.sub(r"\g<0>'", strip_controls(cell)) for cell in row] for row in rows
    )
    return written.getvalue()


def _requirements(result: Result, prd: PRD, t: Labels) -> list[list[str]]:
    modules = {module.id: module.name for module in prd.modules}
    header = [
        "id",
        "summary",
        "description",
        "priority",
        "module",
        "acceptance",
        "covers",
        "evidence",
        "standing",
    ]
    facts = {fact.id: phrases.fact_location(fact, t) for fact in result.facts}
    standing = result.standing()
    entries = [
        (item, item.priority, modules.get(item.module, item.module), tests, item.covers)
        for item in prd.requirements
        for tests in [[phrases.acceptance_sentence(test, t) for test in item.acceptance]]
    ]
    others = [(item, "", item.category, [item.verification], list[str]()) for item in prd.non_functional]
    return [list(map(t, header))] + [
        [
            part.id,
            phrases.shorten(part.statement, 250),  # Trackers refuse a title of more than 255 characters.
            part.statement,
            priority,
            one_line(module),
            _lines(tests),
            _lines(covers),
            _lines([facts.get(name, name) for name in part.facts]),
            _lines([f"{item.id} {item.problem}" for item in standing if item.target == part.id]),
        ]
        for part, priority, module, tests, covers in (*entries, *others)
    ]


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
    ]
    return [list(map(t, header))] + [
        [
            item.id,
            phrases.shorten(item.problem, 250),
            t(item.severity),
            t(item.outcome),
            item.check,
            phrases.finding_location(item),
            item.quote or "",
            item.problem,
            item.suggestion,
            item.reason,
        ]
        for item in result.objections
    ]


def _lines(texts: list[str]) -> str:
    return "\n".join(map(one_line, texts))
