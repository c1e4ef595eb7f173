"""The sentences about a run that every report format shares."""

import os
import re
from contextlib import suppress
from pathlib import Path

from engine.records.evidence import BRIEF_SOURCE, Fact
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.records.workings import Span
from engine.render.labels import Labels
from engine.safe import one_line

LONGEST_TITLE = 250  # Trackers commonly refuse more than 255 characters.
_AROUND = 90


def shorten(text: str, limit: int) -> str:
    """The text on one line, cut at a word if it is longer than `limit`."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    whole_words = text[:limit].rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else text[: limit - 1]) + "…"


def subject(result: BaseResult) -> str:
    """The brief's first line, as a title."""
    lines = (one_line(row).lstrip("# ") for row in result.brief.text.splitlines())
    return shorten(next(filter(None, lines), result.kind), 160)


def relative_path(source: str) -> str:
    """A source as seen from the working folder, so that a filed report names nobody's home."""
    if not Path(source).is_absolute():
        return source
    with suppress(ValueError):  # No path leads to another Windows drive.
        source = os.path.relpath(source)
    return Path(source).as_posix()


def fact_location(fact: Fact, t: Labels) -> str:
    """`notes/trial.md:4-6`, with the page or cell where lines cannot be seen."""
    name = t("brief") if fact.source == BRIEF_SOURCE else relative_path(fact.source)
    if fact.rows:
        name = t.gettext("total of {file}", file=relative_path(fact.source.removeprefix("total of ")))
    lines = f"{fact.line_start}" + (f"-{fact.line_end}" if fact.line_end != fact.line_start else "")
    return f"{name}:{lines}" + (t.aside(fact.place) if fact.place else "")


def fact_origin(fact: Fact, t: Labels) -> str:
    """`mail.eml:4 · Dana Roy · 2026-03-02`: where it stands and, if known, who said it and when."""
    return " · ".join(filter(None, [fact_location(fact, t), fact.speaker, fact_date(fact)]))


def fact_date(fact: Fact) -> str:
    """To the minute: two mails of one day may disagree."""
    return (fact.date or "")[:16].replace("T", " ")


def is_indented(quote: str) -> bool:
    """Whether its spaces carry meaning, as in code."""
    return any(row.startswith((" ", "\t")) and row.strip() for row in quote.split("\n"))


def quoted(text: str, t: Labels) -> str:
    return t.pgettext("punctuation", "“") + one_line(text) + t.pgettext("punctuation", "”")


def around(quote: str, span: Span | None) -> tuple[str, str, str]:
    """A figure in a quote, between the nearest words before and after it."""
    if span is None:
        return shorten(quote, 2 * _AROUND), "", ""
    before, after = quote[: span[0]], quote[span[1] :]
    if len(before) > _AROUND:
        before = "…" + re.sub(r"^\S{1,15} ", "", before[-_AROUND:])
    if len(after) > _AROUND:
        after = re.sub(r" \S{1,15}$", "", after[:_AROUND]) + "…"
    return before, quote[span[0] : span[1]], after


def mentioned(finding: Objection) -> str:
    """`5, 12, other.md:3`: the further lines of a finding, with their file where it is another."""
    elsewhere = [f"{m.source}:{m.line}" for m in finding.mentions if m.source != finding.source]
    return ", ".join([*map(str, finding.related_lines), *elsewhere])


def finding_location(finding: Objection) -> str:
    return (finding.source or finding.target) + (f":{finding.line}" if finding.line else "")


def outcome_phrase(objection: Objection, t: Labels) -> str:
    """`upheld (arbiter)`."""
    notes = [t(objection.decided_by)] if objection.decided_by else []
    notes += [t("in_baseline")] * objection.in_baseline
    return t(objection.outcome) + (t.aside(t.comma.join(notes)) if notes else "")


def models_phrase(result: BaseResult, t: Labels) -> str:
    """Each model once, with its roles where there are several models."""
    roles: dict[str, list[str]] = {}
    for role, model in result.models.items():
        roles.setdefault(model, []).append(t(role))
    if len(roles) == 1:
        return next(iter(roles))
    return t.semicolon.join(model + t.aside(t.comma.join(names)) for model, names in roles.items())


def course_phrase(result: BaseResult, t: Labels) -> str:
    """How many rounds were held, and why no more."""
    held = [t.ngettext("{count:,} round", "{count:,} rounds", result.rounds)] if result.rounds else []
    return t.comma.join([*held, t(result.stop_reason)])


def debate_sentence(result: BaseResult, t: Labels) -> str:
    """The course, then `4 objections: 1 fixed, 3 upheld.`"""
    course = course_phrase(result, t)
    if outcomes := [objection.outcome for objection in result.objections]:
        raised = t.ngettext(
            "{count:,} objection: {tally}.",
            "{count:,} objections: {tally}.",
            len(outcomes),
            tally=t.tally(outcomes),
        )
    else:
        raised = t.gettext("No objection was raised.") if result.rounds else ""
    return t.paragraph([t.sentence(course[0].upper() + course[1:]), raised])


def score_sentence(result: BaseResult, t: Labels) -> str:
    """Empty when the reviewer raised nothing."""
    score = result.reviewer_score
    if not score.raised:
        return ""
    return t.gettext(
        "Reviewer's score: {score} ({fixed} fixed + {upheld} upheld - {overruled} overruled).",
        score=score.score,
        fixed=score.fixed,
        upheld=score.upheld,
        overruled=score.overruled,
    )


def coverage_sentence(result: BaseResult, t: Labels) -> str:
    """Empty when there were no sources."""
    total, read = result.coverage.passages, result.coverage.passages_read
    if not total:
        return ""
    sources = result.coverage.sources
    if read >= total:
        return t.ngettext(
            "Every passage of {count:,} source was read.",
            "Every passage of {count:,} sources was read.",
            sources,
        )
    return t.ngettext(
        "{read:,} of {total:,} passages in {count:,} source were read; {unread}% went unread.",
        "{read:,} of {total:,} passages in {count:,} sources were read; {unread}% went unread.",
        sources,
        read=read,
        total=total,
        unread=min(max(round(100 * (total - read) / total), 1), 99 if read else 100),
    )


def usage_sentence(result: BaseResult, t: Labels) -> str:
    """What is known of the calls, tokens, cost and time. Empty when no model was called."""
    usage = result.usage
    if not usage.calls:
        return ""
    known = [t.ngettext("{count:,} call", "{count:,} calls", usage.calls)]
    if usage.tokens is not None:
        known.append(t.ngettext("{count:,} token", "{count:,} tokens", usage.tokens))
    if usage.cost_usd:
        known.append(f"${usage.cost_usd:.2f}" if usage.cost_usd >= 0.1 else f"${usage.cost_usd:.4f}")
    if usage.seconds is not None:
        known.append(t.gettext("{seconds:,.0f} s", seconds=usage.seconds))
    return t.sentence(t.comma.join(known))
