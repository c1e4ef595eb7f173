"""What every layout needs: the result, its words, and the marks on its parts."""

import re

from engine.kinds.result import Result
from engine.records.base import SEVERITIES, Outcome, Part, Severity
from engine.records.objection import Objection
from engine.render.labels import Labels
from engine.render.outline import Block, Item, Line, Paragraph, Piece, Quote, Tone, line, muted, prose, strong
from engine.render.phrases import shorten

SEVERITY_TONES: dict[Severity, Tone] = {"blocker": "bad", "major": "warning", "minor": "muted"}
OUTCOME_TONES: dict[Outcome, Tone] = {"fixed": "good", "upheld": "bad", "open": "warning"}
DOT = " · "
_MOST_FIGURES = 3


def parts_of(result: Result) -> dict[str, Part]:
    """Every addressable part of the result, by id."""
    parts: list[Part] = []
    for product in filter(None, (result.decision, result.prd, result.document)):
        for _, value in product:
            parts += [item for item in value if isinstance(item, Part)] if isinstance(value, list) else []
    if result.prd:
        parts += [module.detail for module in result.prd.modules if module.detail]
    return {part.id: part for part in parts}


def gravest_first(objections: list[Objection]) -> list[Objection]:
    return sorted(objections, key=lambda objection: SEVERITIES.index(objection.severity))


class Page:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.t = Labels(result.brief.lang)
        self.parts = parts_of(result)
        self.warnings = [warning for warning in result.warnings if not self._shown_elsewhere(warning)]
        self.figures: dict[str, list[str]] = {}
        """Unsourced figures, by the element or field that holds them."""
        for found in result.unsourced_figures:
            self.figures.setdefault(found.where, []).append(found.figure)

    def _shown_elsewhere(self, warning: str) -> bool:
        """Some warnings are for readers of the JSON. A report has a better place for what they say."""
        part = self.parts.get(warning.partition(":")[0])
        coverage, decision = self.result.coverage, self.result.decision
        counts = {f"{coverage.passages:,}", f"{coverage.passages - coverage.passages_read:,}"}
        return bool(
            (part and warning == f"{part.id}: {part.flagged}")
            or (re.search("unread|未读", warning) and set(re.findall(r"\d[\d,]*", warning)) == counts)
            or (
                decision
                and not decision.order_stable
                and re.search("order of the options|顺序.*第三", warning)
            )
        )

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
        own = " ".join(
            text for name, text in part if name not in ("id", "module", "priority") and isinstance(text, str)
        )
        if assumed := [figure for figure in self.figures.get(part.id, []) if figure in own]:
            more = ["…"] * (len(assumed) > _MOST_FIGURES)
            notes.append(t.gettext("assumes ") + ", ".join(assumed[:_MOST_FIGURES] + more))
        if doubt := self.doubt(part):
            notes.append(doubt)
        if part.flagged:
            notes.append(t("flagged"))
        return self.cited([DOT.join(notes)] if notes else [])

    def doubt(self, part: Part) -> str:
        if part.certainty not in ("low", "medium"):
            return ""
        return self.t.say(f"{part.certainty} certainty", f"把握{self.t(part.certainty)}")

    def element(self, part: Part, *pieces: Piece) -> Line:
        """A part's first line. `readback` finds the part again by the bold id."""
        return line(strong(part.id), " ", *pieces, self.marks(part))

    def gist(self, part_id: str) -> str:
        """An id with the start of its text, for lists far from the part itself."""
        part = self.parts.get(part_id)
        fields = ("option", "name", "heading", "statement", "risk", "question", "description", "text")
        text = next((getattr(part, name) for name in fields if hasattr(part, name)), "")
        return f"{part_id} {shorten(text, 45 if self.t.chinese else 90)}".strip()

    def stamp(self, *, at_end: bool = False) -> Paragraph:
        """The date and the run. `readback` knows an export of this run by it."""
        result, t = self.result, self.t
        facts = [f"{result.created_at:%Y-%m-%d}", t("run") + t.colon + result.run_id]
        if result.parent_run_id:
            facts.append(t("revises") + t.colon + result.parent_run_id)
        if self.warnings and not at_end:
            facts.append(t.count(len(self.warnings), "warning", "条警告") + t.gettext(" below"))
        return Paragraph(muted(prose(DOT.join(facts))))

    def incomplete(self) -> list[Block]:
        result, t = self.result, self.t
        if result.status == "complete":
            return []
        cause = re.sub(r"[.。]?\s*$", t.say(". ", "。"), result.error or t(result.stop_reason), count=1)
        command = f"`moot resume {result.run_id}`"
        remedy = "" if "moot resume" in cause else t.gettext("To go on: {command}", command=command)
        return [Quote(line(strong(t("incomplete"), "bad"), t.colon, prose(cause + remedy)))]

    def standing(self, *, with_fixes: bool = True) -> list[Block]:
        t = self.t
        blocks: list[Block] = []
        for objection in gravest_first(self.result.standing()):
            severity = strong(t(objection.severity), SEVERITY_TONES[objection.severity])
            where = prose(t.gettext("on {target}", target=objection.target))
            problem = line(prose(objection.problem), self.cited(objection.facts))
            blocks.append(Item(line(objection.id, " ", severity, t.comma, where, t.colon, problem)))
            if with_fixes and objection.suggestion:
                blocks.append(Item(line(t("suggestion"), t.colon, prose(objection.suggestion)), depth=1))
        return self.titled("standing", blocks)
