"""The sentences about a run that every report format shares."""

import os
import re
from contextlib import suppress
from pathlib import Path

from engine.kinds.prd.record import Acceptance
from engine.kinds.result import Result
from engine.records.evidence import BRIEF_SOURCE, Fact
from engine.records.objection import Objection
from engine.render.labels import Labels
from engine.safe import one_line


def shorten(text: str, limit: int) -> str:
    """The text on one line, cut at a word if it is longer than `limit`."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    whole_words = text[:limit].rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else text[: limit - 1]) + "…"


def subject(result: Result) -> str:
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
    lines = f"{fact.line_start}" + (f"-{fact.line_end}" if fact.line_end != fact.line_start else "")
    return f"{name}:{lines}" + (t.aside(fact.place) if fact.place else "")


def mentioned(finding: Objection) -> str:
    """`5, 12, other.md:3`: the further lines of a finding, with their file where it is another."""
    elsewhere = [f"{m.source}:{m.line}" for m in finding.mentions if m.source != finding.source]
    return ", ".join([*map(str, finding.related_lines), *elsewhere])


def finding_location(finding: Objection) -> str:
    return (finding.source or finding.target) + (f":{finding.line}" if finding.line else "")


def acceptance_steps(test: Acceptance, t: Labels) -> list[tuple[str, str]]:
    """Each step's word and text, fit to be joined into one sentence."""
    steps = []
    for name, text in test:
        said = re.sub(rf"^{name}\b[:,]?\s+", "", one_line(text), flags=re.IGNORECASE)
        steps.append((t(name), said if name == "then" else said.rstrip(".。,，")))
    return steps


def acceptance_sentence(test: Acceptance, t: Labels) -> str:
    return t.comma.join(f"{word} {text}" for word, text in acceptance_steps(test, t))


def outcome_phrase(objection: Objection, t: Labels) -> str:
    """`upheld (arbiter)`."""
    notes = [t(objection.decided_by)] if objection.decided_by else []
    notes += [t("in_baseline")] * objection.in_baseline
    return t(objection.outcome) + (t.aside(t.comma.join(notes)) if notes else "")


def models_phrase(result: Result, t: Labels) -> str:
    """Each model once, with its roles where there are several models."""
    roles: dict[str, list[str]] = {}
    for role, model in result.models.items():
        roles.setdefault(model, []).append(t(role))
    if len(roles) == 1:
        return next(iter(roles))
    return t.say("; ", "；").join(model + t.aside(t.comma.join(names)) for model, names in roles.items())


def debate_sentence(result: Result, t: Labels) -> str:
    """`2 rounds, converged. 4 objections: 1 fixed, 3 upheld.`"""
    if result.review and result.review.rules_only:
        return t.gettext("Checked by rules only, with no model.")
    stop = t.say(".", "。")
    held = [t.count(result.rounds, "round", "轮")] if result.rounds else []
    course = t.comma.join([*held, t(result.stop_reason)])
    course = course[0].upper() + course[1:] + stop
    outcomes = [objection.outcome for objection in result.objections]
    if not outcomes:
        return course + (t.gettext(" No objection was raised.") if result.rounds else "")
    tally = t.comma.join(
        t.say(f"{outcomes.count(name)} {t(name)}", f"{t(name)} {outcomes.count(name)} 条")
        for name in dict.fromkeys(outcomes)
    )
    return course + t.say(" ", "") + t.count(len(outcomes), "objection", "条异议") + t.colon + tally + stop


def score_sentence(result: Result, t: Labels) -> str:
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


def coverage_sentence(result: Result, t: Labels) -> str:
    """Empty when there were no sources."""
    total, read = result.coverage.passages, result.coverage.passages_read
    if not total:
        return ""
    sources = t.count(result.coverage.sources, "source", "份资料")
    if read >= total:
        return t.gettext("Every passage of {sources} was read.", sources=sources)
    unread = min(max(round(100 * (total - read) / total), 1), 99 if read else 100)
    return t.gettext(
        "{read:,} of {total:,} passages in {sources} were read; {unread}% went unread.",
        read=read,
        total=total,
        sources=sources,
        unread=unread,
    )


def usage_sentence(result: Result, t: Labels) -> str:
    """What is known of the calls, tokens, cost and time. Empty when no model was called."""
    usage = result.usage
    if not usage.calls:
        return ""
    known = [t.count(usage.calls, "call", "次调用")]
    if usage.tokens is not None:
        known.append(t.count(usage.tokens, "token", "个 token"))
    if usage.cost_usd:
        known.append(f"${usage.cost_usd:.2f}" if usage.cost_usd >= 0.1 else f"${usage.cost_usd:.4f}")
    if usage.seconds is not None:
        known.append(t.say(f"{usage.seconds:,.0f} s", f"{usage.seconds:,.0f} 秒"))
    return t.comma.join(known) + t.say(".", "。")
