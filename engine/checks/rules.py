"""Run the checks that code decides."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from engine.checks.finders import goals, placeholders, structure, wording
from engine.checks.finders.base import Fault, Search, quoted
from engine.checks.outline import Outline
from engine.checks.parse import count_words, parse
from engine.checks.terms import term_pattern
from engine.language import is_chinese
from engine.records.base import Severity
from engine.records.checklist import Check, Checklist, Rule, RuleKind, Strictness
from engine.records.evidence import Source

Finder = Callable[[Search], Iterator[Fault]]

_LINE_FINDERS: dict[RuleKind, Finder] = {
    "terms": wording.find_terms,
    "pattern": wording.find_pattern,
    "long-sentence": wording.find_long_sentences,
    "placeholder": placeholders.find_placeholders,
    "unmeasured": goals.find_unmeasured,
}
_FINDERS: dict[RuleKind, Finder] = _LINE_FINDERS | {
    "required-section": structure.find_missing_section,
    "empty-section": structure.find_empty_sections,
    "broken-reference": structure.find_broken_references,
    "unclosed-fence": structure.find_unclosed_fences,
    "duplicate-id": structure.find_duplicate_ids,
}
_HABIT = 4
"""A term used this often is one habit to correct, not so many faults."""
_LONG_LINE = 200


@dataclass(frozen=True)
class RuleHit:
    check: str
    """`pack.id`."""
    severity: Severity
    line: int | None
    """None for something missing."""
    quote: str | None
    problem: str
    suggestion: str
    repeats: list["RuleHit"] = field(default_factory=list)
    """The same fault further on."""
    found: list[str] = field(default_factory=list)
    """The words that set the rule off, as written."""

    @property
    def related_lines(self) -> list[int]:
        return [repeat.line for repeat in self.repeats if repeat.line]


def check_document(checklists: Sequence[Checklist], source: Source, lang: str) -> list[RuleHit]:
    """Every rule's findings in reading order, with what is missing last."""
    return _run(checklists, parse(source), lang, _FINDERS, is_goal=False)


def check_text(checklists: Sequence[Checklist], text: str, lang: str) -> list[RuleHit]:
    """The findings on one element of a draft. Rules about a whole document stay out."""
    return _run(checklists, _parse_text(text), lang, _LINE_FINDERS, is_goal=False)


def check_sample(check: Check, text: str, strictness: Strictness = "standard") -> list[RuleHit]:
    """The findings on an example or a labelled statement, taken to stand where the rule would look."""
    if check.rule is None:
        return []
    outline = _parse_text(text)
    placed = check.rule.kind in _LINE_FINDERS and not outline.sections
    rule = check.rule.model_copy(update={"when": [], "min_words": 0} | ({"sections": []} if placed else {}))
    checks = [check.model_copy(update={"rule": rule})]
    alone = Checklist(name=check.pack, stance="", strictness=strictness, checks=checks)
    return _run([alone], outline, "en", _FINDERS, is_goal=placed)


# Tuning puts each statement to many versions of a rule.
@lru_cache(maxsize=8192)
def _parse_text(text: str) -> Outline:
    return parse(Source(name="text", format="markdown", text=text.lstrip(" \t")))


def _run(
    checklists: Sequence[Checklist],
    outline: Outline,
    lang: str,
    finders: dict[RuleKind, Finder],
    *,
    is_goal: bool,
) -> list[RuleHit]:
    prose = "\n".join(statement.folded for statement in outline.statements)
    words = count_words(prose)
    results: list[tuple[Check, Rule, list[Fault]]] = []
    for checklist in checklists:
        for check in checklist.checks:
            rule = check.rule
            if rule is None or rule.kind not in finders or words < rule.min_words:
                continue
            if rule.when and not term_pattern(rule.when).search(prose):
                continue
            found = finders[rule.kind](Search(outline, rule, checklist.strictness, lang, is_goal))
            lenient = checklist.strictness == "lenient"
            results.append(
                (check, rule, [finding for finding in found if not (lenient and finding.probable)])
            )

    claimed: dict[str, set[int]] = defaultdict(set)
    for check, _, findings in results:
        for finding in findings:
            claimed[check.id] |= {
                each.statement.line for each in (finding, *finding.repeats) if each.statement
            }
    hits = []
    for check, rule, findings in results:
        taken = {line for other in rule.yields_to if other != check.id for line in claimed[other]}
        own = [
            finding for finding in findings if not finding.statement or finding.statement.line not in taken
        ]
        hits += [_hit(check, rule, finding, outline, lang) for finding in _merge_habits(own, rule.kind)]
    return sorted(hits, key=lambda hit: (hit.line is None, hit.line or 0))


def _merge_habits(findings: list[Fault], kind: RuleKind) -> list[Fault]:
    groups: dict[object, list[Fault]] = defaultdict(list)
    for finding in findings:
        statement = finding.statement
        if kind in ("terms", "pattern"):
            groups[frozenset(word.lower() for word in finding.found)].append(finding)
        elif kind == "placeholder" and statement and statement.shape == "row":
            # A table that nobody filled in.
            groups[statement.section, statement.columns, finding.probable].append(finding)
        else:
            groups[id(finding)].append(finding)
    merged = []
    for alike in groups.values():
        merged += alike if len(alike) < _HABIT else [replace(alike[0], repeats=alike[1:])]
    return merged


def _hit(check: Check, rule: Rule, finding: Fault, outline: Outline, lang: str) -> RuleHit:
    def worded(english: str | None, chinese: str | None, built_in: str) -> str:
        custom = (chinese or english) if is_chinese(lang) else (english or chinese)
        return custom.replace("{found}", quoted(finding.found)) if custom else built_in

    line, quote = _locate(finding, outline)
    return RuleHit(
        check=check.name,
        severity="minor" if finding.probable else rule.severity or check.severity,
        line=line,
        quote=quote,
        problem=worded(rule.problem, rule.problem_zh, finding.problem),
        suggestion=worded(rule.suggestion, rule.suggestion_zh, finding.suggestion),
        repeats=[_hit(check, rule, repeat, outline, lang) for repeat in finding.repeats],
        found=finding.found,
    )


def _locate(finding: Fault, outline: Outline) -> tuple[int | None, str | None]:
    """The line, and its text. Of a long line only the sentence, so that a baseline survives edits nearby."""
    statement = finding.statement
    if statement is None:
        return None, None
    line = statement.line_at(finding.offset)
    written = outline.lines[line - 1]
    if len(written) > _LONG_LINE:
        line_start = statement.text.rfind("\n", 0, finding.offset) + 1
        start, end = statement.sentence_at(finding.offset)
        written = written[max(0, start - line_start) : end - line_start]
    return line, written.strip()
