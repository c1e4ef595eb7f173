"""What every layout needs: the result, its words, and the marks on its parts."""

import re
from collections.abc import Mapping
from typing import ClassVar

from pydantic import JsonValue

from engine.records.base import SEVERITIES, Outcome, Part, Severity
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.render import costing, phrases
from engine.render.label import Label
from engine.render.labels import Labels
from engine.render.outline import (
    Block,
    Item,
    Line,
    Paragraph,
    Piece,
    Quote,
    Span,
    Tone,
    line,
    muted,
    prose,
    strong,
)
from engine.safe import one_line

SEVERITY_TONES: dict[Severity, Tone] = {"blocker": "bad", "major": "warning", "minor": "muted"}
OUTCOME_TONES: dict[Outcome, Tone] = {"fixed": "good", "upheld": "bad", "open": "warning"}
DOT = " · "
_MOST_FIGURES = 3
_NAMING_FIELDS = (
    "label",
    "option",
    "name",
    "heading",
    "statement",
    "risk",
    "question",
    "description",
    "text",
)


def gravest_first(objections: list[Objection]) -> list[Objection]:
    return sorted(objections, key=lambda objection: SEVERITIES.index(objection.severity))


class Page:
    labels: ClassVar[Mapping[str, Label]] = {}
    """The kind's own headings, fields and enum words, by key."""
    coded_fields: ClassVar[tuple[str, ...]] = ("id",)
    """The fields whose digits are no figures."""
    placed_codes: ClassVar[tuple[str, ...]] = ("trial", "flagged", "unread")
    """The notices that have a better place in the report than its list of warnings."""

    first_release = False
    """True to leave out what release ff5042a did not write, so that its exports show no false edits."""

    def __init__(self, result: BaseResult) -> None:
        self.result = result
        self.t = Labels(result.brief.lang, self.labels)
        self.parts = result.parts()
        self.facts = {fact.id: fact for fact in result.facts}
        self.workings = {working.id: working for working in result.workings}
        self.notices = result.coded_warnings()
        self.figures: dict[str, list[str]] = {}
        """Unsourced figures, by the element or field that holds them."""
        for found in result.unsourced_figures:
            self.figures.setdefault(found.where, []).append(found.figure)

    def warnings(self, code: str) -> list[str]:
        return [notice.text for notice in self.notices if notice.code == code]

    def other_warnings(self) -> list[str]:
        return [notice.text for notice in self.notices if notice.code not in self.placed_codes]

    def flagged_sums(self) -> list[str]:
        """Wrong arithmetic and refused workings, for a layout that shows them beside its answer."""
        return []

    def ruled_out(self) -> set[str]:
        """The options whose totals take no part in the ranking."""
        return set()

    def costed(self) -> list[costing.Costed]:
        return costing.costed(self.result.workings, self.ruled_out(), self.t)

    def precedents(self) -> list[Block]:
        t = self.t
        blocks: list[Block] = []
        for item in self.result.precedents:
            relation = strong(t(item.relation), None if item.relation == "follows" else "warning")
            record = phrases.quoted(item.title, t) + t.aside(item.record) if item.title else item.record
            reason = line(prose(item.reason), self.cited(item.facts))
            blocks.append(Item(line(relation, " ", prose(record), t.colon, reason)))
        return self.titled("precedents", blocks)

    def debate_sentence(self) -> str:
        return phrases.debate_sentence(self.result, self.t)

    def field_text(self, value: JsonValue) -> str:
        """The value of an element's field, on one line."""
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return self.t.comma.join(filter(None, map(self.field_text, items)))
        return "" if value is None else one_line(str(value))

    def urgent_first(self) -> list[Objection]:
        """The objections that stand."""
        return gravest_first(self.result.standing())

    def labelled(self, key: str, *pieces: Piece) -> Line:
        # The colon stays outside the bold, or Markdown would not close it before a Chinese character.
        return line(strong(self.t(key)), self.t.colon, *pieces)

    def titled(self, key: str, blocks: list[Block]) -> list[Block]:
        """The blocks under a bold line, or nothing when there are none."""
        return [Paragraph(line(strong(self.t(key)))), *blocks] if blocks else []

    def cited(self, notes: list[str]) -> Line:
        """` [F1, F3]`, or nothing."""
        return muted(" [", prose(", ".join(notes)), "]") if notes else ()

    def marks(self, part: Part) -> Line:
        """` [F3 · revised · low certainty]`. What is usual goes unsaid: first drafts and high certainty."""
        t = self.t
        notes = [", ".join(sorted(part.facts, key=lambda name: (len(name), name)))] if part.facts else []
        if part.status == "revised" or (part.status == "new" and self.result.parent_run_id):
            notes.append(t(part.status))
        if getattr(part, "assumption", False):
            notes.append(t("assumption"))
        # Figures from its tests and lists would mean nothing on this line. The record has them all.
        own = " ".join(text for name, text in part if name not in self.coded_fields and isinstance(text, str))
        figures = self.figures.get(part.id, [])
        if assumed := [f for f in figures if re.search(rf"(?<!\d){re.escape(f)}(?!\d)", own)]:
            listed = ", ".join(assumed[:_MOST_FIGURES] + ["…"] * (len(assumed) > _MOST_FIGURES))
            notes.append(
                t.ngettext(
                    "no source for the figure {figures}",
                    "no source for the figures {figures}",
                    len(assumed),
                    figures=listed,
                )
            )
        if doubt := self.doubt(part):
            notes.append(doubt)
        if part.flagged:
            notes.append(t("flagged"))
        return self.cited([DOT.join(notes)] if notes else [])

    def doubt(self, part: Part) -> str:
        return self.t(f"{part.certainty}_certainty") if part.certainty in ("low", "medium") else ""

    def element(self, part: Part, *pieces: Piece) -> Line:
        """A part's first line. `readback` finds the part again by the bold id."""
        return line(strong(part.id), " ", *pieces, self.marks(part))

    def gist(self, part_id: str, limit: int) -> str:
        """The words by which a reader knows a part, since its id says nothing."""
        part = self.parts.get(part_id) or self.workings.get(part_id)
        return phrases.shorten(next(filter(None, (getattr(part, n, "") for n in _NAMING_FIELDS)), ""), limit)

    def stamp(self, *, at_end: bool = False) -> Paragraph:
        """The date and the run. `readback` knows an export of this run by it."""
        result, t = self.result, self.t
        facts = [f"{result.created_at:%Y-%m-%d}", t("run") + t.colon + result.run_id]
        if result.parent_run_id:
            facts.append(t("revises") + t.colon + result.parent_run_id)
        if (count := len(self.other_warnings())) and not at_end:
            facts.append(t.ngettext("{count:,} warning below", "{count:,} warnings below", count))
        return Paragraph(muted(prose(DOT.join(facts))))

    def incomplete(self) -> list[Block]:
        result, t = self.result, self.t
        if result.status == "complete":
            return []
        cause = (result.error or t(result.stop_reason)).rstrip().removesuffix(".").removesuffix("。")
        command = f"`moot resume {result.run_id}`"
        remedy = "" if "moot resume" in cause else t.gettext("To go on: {command}", command=command)
        said = t.paragraph([t.sentence(cause), remedy])
        return [Quote(line(strong(t("incomplete"), "bad"), t.colon, prose(said)))]

    def trial(self) -> list[Block]:
        return [Quote(line(Span(one_line(text), tone="warning"))) for text in self.warnings("trial")]

    def standing(self, *, with_fixes: bool = True) -> list[Block]:
        t = self.t
        blocks: list[Block] = []
        for objection in self.urgent_first():
            severity = strong(t(objection.severity), SEVERITY_TONES[objection.severity])
            where = prose(t.gettext("on {target}", target=objection.target))
            problem = line(prose(objection.problem), self.cited(objection.facts))
            blocks.append(Item(line(objection.id, " ", severity, t.comma, where, t.colon, problem)))
            if with_fixes and objection.suggestion:
                blocks.append(Item(line(t("suggestion"), t.colon, prose(objection.suggestion)), depth=1))
        return self.titled("standing", blocks)
