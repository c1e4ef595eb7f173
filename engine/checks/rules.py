"""Run the checks that code decides."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from engine.checks.finders import (
    acronyms,
    counts,
    doubles,
    goals,
    numbering,
    placeholders,
    references,
    structure,
    wording,
)
from engine.checks.finders.base import Fault, Search, as_one, quoted
from engine.checks.ignores import read_ignores
from engine.checks.outline import Outline
from engine.checks.parse import parse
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
    "doubled-word": doubles.find_doubled_words,
}
_FINDERS: dict[RuleKind, Finder] = _LINE_FINDERS | {
    "required-section": structure.find_missing_section,
    "empty-section": structure.find_empty_sections,
    "broken-reference": references.find_broken_references,
    "unclosed-fence": structure.find_unclosed_fences,
    "duplicate-id": numbering.find_duplicate_ids,
    "numbering-gap": numbering.find_gaps,
    "count-mismatch": counts.find_wrong_counts,
    "undefined-acronym": acronyms.find_undefined_acronyms,
}
_BY_WORDING = ("terms", "pattern", "unmeasured", "required-section")
"""Kinds that take words as a sign of the fault that their check asks about."""
_HABIT = 4
"""A term used this often is one habit to correct, not so many faults."""
_LONG_LINE = 200
_LONGEST_PATCHED_LINE = 20_000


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
    guess: bool = False
    """True for a guess about wording, which the debate may dismiss. Otherwise code decided it outright."""
    patch: str | None = None
    """What replaces `quote`, which its line then holds only once."""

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
    always = {"when": [], "when_sections": [], "min_words": 0}
    rule = check.rule.model_copy(update=always | ({"sections": []} if placed else {}))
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
    ignores = read_ignores(outline)
    results: list[tuple[Check, Rule, list[Fault]]] = []
    for checklist in checklists:
        for check in checklist.checks:
            rule = check.rule
            if rule is None or rule.kind not in finders or not _applies(rule, outline):
                continue
            search = Search(outline, rule, checklist.strictness, lang, is_goal, ignores.lines_of(check.name))
            results.append((check, rule, list(_wanted(search, finders[rule.kind](search)))))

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


def _applies(rule: Rule, outline: Outline) -> bool:
    if rule.when_sections and len(outline.sections) > 1 and not outline.guessed_headings:
        wanted = term_pattern(rule.when_sections)
        if not any(wanted.search(section.title) for section in outline.sections):
            return False
    if rule.when and not term_pattern(rule.when).search(outline.prose):
        return False
    return outline.has_words(rule.min_words)


def _wanted(search: Search, findings: Iterator[Fault]) -> Iterator[Fault]:
    for finding in findings:
        if finding.probable and search.strictness == "lenient":
            continue
        # A rule finds only one thing missing, so a comment anywhere can only mean that one.
        if finding.statement or not search.ignored:
            yield from as_one(each for each in (finding, *finding.repeats) if each.line not in search.ignored)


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

    quote, patch = _patch(finding, outline) or (_quote(finding, outline), None)
    return RuleHit(
        check=check.name,
        severity="minor" if finding.probable else rule.severity or check.severity,
        line=finding.line,
        quote=quote,
        problem=worded(rule.problem, rule.problem_zh, finding.problem),
        suggestion=worded(rule.suggestion, rule.suggestion_zh, finding.suggestion),
        repeats=[_hit(check, rule, repeat, outline, lang) for repeat in finding.repeats],
        found=finding.found,
        guess=finding.probable or rule.guess or (rule.kind in _BY_WORDING and not check.rule_only),
        patch=patch,
    )


def _quote(finding: Fault, outline: Outline) -> str | None:
    """The line. Of a long one only the sentence, so that a baseline survives edits nearby."""
    statement = finding.statement
    if statement is None:
        return None
    written = outline.lines[statement.line_at(finding.offset) - 1]
    if len(written) > _LONG_LINE:
        start, end = _line_around(statement.raw, finding.offset)
        first, last = statement.sentence_at(finding.offset) if statement.sentences else (start, end)
        if first <= finding.offset < last:
            start, end = max(start, first), min(end, last)
        written = statement.raw[start:end]
    return written.strip()


def _patch(finding: Fault, outline: Outline) -> tuple[str, str] | None:
    """The words to replace, widened until their line holds them only once, and their replacement."""
    if not (finding.edit and finding.statement):
        return None
    raw, (start, end, new) = finding.statement.raw, finding.edit
    written = outline.lines[finding.statement.line_at(start) - 1]
    first, last = _line_around(raw, start)
    for margin in (0, 10, 40, 160) if len(written) <= _LONGEST_PATCHED_LINE else ():
        before, after = (
            raw[max(first, start - margin) : start].lstrip(),
            raw[end : min(last, end + margin)].rstrip(),
        )
        quote = before + raw[start:end] + after
        if written.find(quote) == written.rfind(quote):
            return quote, before + new + after
    return None


def _line_around(text: str, offset: int) -> tuple[int, int]:
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end
