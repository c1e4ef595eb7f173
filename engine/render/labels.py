"""The headings, enum words and punctuation of reports, in the output language."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce

from engine.language import translate, translate_in, translate_plural
from engine.render.check_names import CHECK_NAMES
from engine.render.label import Label, pgettext

WIDE = r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]"
"""A Chinese or Japanese character, beside which a wrapped line implies no space."""


_LABELS = {
    "blocker": pgettext("report", "blocker"),
    "major": pgettext("report", "major"),
    "minor": pgettext("report", "minor"),
    "fixed": pgettext("report", "fixed"),
    "upheld": pgettext("report", "upheld"),
    "withdrawn": pgettext("report", "withdrawn"),
    "overruled": pgettext("report", "overruled"),
    "accepted_risk": pgettext("report", "accepted risk"),
    "open": pgettext("report", "open"),
    "low": pgettext("report", "low"),
    "medium": pgettext("report", "medium"),
    "high": pgettext("report", "high"),
    "new": pgettext("report", "new"),
    "revised": pgettext("report", "revised"),
    "unchanged": pgettext("report", "unchanged"),
    "removed": pgettext("report", "removed"),
    "patched": pgettext("report", "patched"),
    "rebutted": pgettext("report", "rebutted"),
    "conceded": pgettext("report", "conceded"),
    "pressed": pgettext("report", "pressed"),
    "accepted": pgettext("report", "accepted"),
    "ruled": pgettext("report", "ruled"),
    "converged": pgettext("report", "ended with no serious objection left open"),
    "stalled": pgettext("report", "ended because the last round brought nothing new"),
    "breaker": pgettext("report", "ended at the round limit with objections still disputed"),
    "no_debate": pgettext("report", "no debate"),
    "budget": pgettext("report", "out of budget"),
    "error": pgettext("report", "stopped by an error"),
    "interrupted": pgettext("report", "interrupted"),
    "researcher": pgettext("report", "researcher"),
    "planner": pgettext("report", "planner"),
    "analyst": pgettext("report", "analyst"),
    "architect": pgettext("report", "architect"),
    "writer": pgettext("report", "writer"),
    "modeller": pgettext("report", "data modeller"),
    "reviewer": pgettext("report", "reviewer"),
    "arbiter": pgettext("report", "arbiter"),
    "code": pgettext("report", "a rule"),
    "person": pgettext("report", "a person"),
    "run": pgettext("report", "Run"),
    "revises": pgettext("report", "Revises"),
    "models": pgettext("report", "Models"),
    "usage": pgettext("report", "Usage"),
    "incomplete": pgettext("report", "This result is incomplete"),
    "standing": pgettext("report", "Objections that still stand"),
    "warnings": pgettext("report", "Warnings"),
    "assumptions": pgettext("report", "Assumptions"),
    "assumption": pgettext("report", "assumption"),
    "least_certain": pgettext("report", "Check these first"),
    "low_certainty": pgettext("report", "low certainty"),
    "medium_certainty": pgettext("report", "medium certainty"),
    "high_certainty": pgettext("report", "high certainty"),
    "certainty": pgettext("report", "certainty"),
    "flagged": pgettext("report", "needs a person"),
    "changes": pgettext("report", "What changed"),
    "asked": pgettext("report", "Latest request"),
    "before": pgettext("report", "before"),
    "after": pgettext("report", "after"),
    "debate": pgettext("report", "Record of the debate"),
    "objections": pgettext("report", "Objections"),
    "objection": pgettext("report", "Objection"),
    "target": pgettext("report", "Target"),
    "check": pgettext("report", "Check"),
    "severity": pgettext("report", "Severity"),
    "problem": pgettext("report", "Problem"),
    "outcome": pgettext("report", "Outcome"),
    "suggestion": pgettext("report", "Fix"),
    "reviewer_score": pgettext("report", "Reviewer's score"),
    "evidence": pgettext("report", "Evidence"),
    "quotes_found": pgettext("report", "Quotes found in the sources"),
    "table_totals": pgettext("report", "Totals that code computed from tables"),
    "quote": pgettext("report", "Quote"),
    "brief": pgettext("report", "brief"),
    "id": pgettext("report", "ID"),
    "risks": pgettext("report", "Risks"),
    "risk": pgettext("report", "Risk"),
    "likelihood": pgettext("report", "Likelihood"),
    "impact": pgettext("report", "Impact"),
    "mitigation": pgettext("report", "Mitigation"),
    "decision": pgettext("report", "Decision"),
    "rationale": pgettext("report", "Why"),
    "reason": pgettext("report", "Reason"),
    "prd": pgettext("report", "Product requirements"),
    "title": pgettext("report", "Title"),
    "summary": pgettext("report", "Summary"),
    "text": pgettext("report", "Text"),
    "question": pgettext("report", "Question"),
    "constraints": pgettext("report", "Constraints"),
    "name": pgettext("report", "Name"),
    "description": pgettext("report", "Description"),
    "facts": pgettext("report", "Citations"),
    "contents": pgettext("report", "Contents"),
    "review": pgettext("report", "Review"),
    "verdict": pgettext("report", "Verdict"),
    "in_baseline": pgettext("report", "in the baseline"),
    "costs": pgettext("figures", "Totals side by side"),
    "line_item": pgettext("figures", "Item"),
    "sum": pgettext("figures", "Total"),
    "gap": pgettext("figures", "Against the best"),
    "workings": pgettext("figures", "Workings"),
    "inputs": pgettext("figures", "Inputs"),
    "items": pgettext("figures", "Items"),
    "value": pgettext("figures", "Value"),
    "unit": pgettext("figures", "Unit"),
    "formula": pgettext("figures", "Formula"),
    "used_in": pgettext("figures", "Used in"),
    "basis": pgettext("figures", "Basis"),
    "file": pgettext("figures", "File"),
    "line": pgettext("figures", "Line"),
    "place": pgettext("figures", "Place"),
    "speaker": pgettext("figures", "Speaker"),
    "flagged_sums": pgettext("figures", "Sums to check"),
    "precedents": pgettext("figures", "Earlier decisions"),
    "follows": pgettext("figures", "Follows"),
    "departs": pgettext("figures", "Departs from"),
    "supersedes": pgettext("figures", "Supersedes"),
    "date": pgettext("decision", "Date"),
    "option": pgettext("decision", "Option"),
    "related_lines": pgettext("report", "See also lines"),
}


class Labels:
    """The words of one language: `t = Labels(result.brief.lang)`, then `t("risks")` or `t(item.outcome)`."""

    def __init__(self, lang: str, own: Mapping[str, Label] | None = None) -> None:
        """`own` holds a kind's labels."""
        self.lang = lang
        self._labels = {**_LABELS, **(own or {})}
        self.colon = self.pgettext("punctuation", ": ")
        self.comma = self.pgettext("punctuation", ", ")
        self.semicolon = self.pgettext("punctuation", "; ")
        self.wide = bool(re.match(WIDE, self.colon))
        """Whether the language is set in full-width characters, with no spaces between words."""

    def __call__(self, key: str) -> str:
        """The word for a key. A role or kind that a user defined has none, and reads as its name."""
        return self.pgettext(*self._labels[key]) if key in self._labels else key.replace("_", " ")

    def check(self, name: str) -> str:
        """`core.vague-term` in words."""
        short = name.rpartition(".")[2]
        return self.pgettext(*CHECK_NAMES[short]) if short in CHECK_NAMES else re.sub("[-_]", " ", short)

    def gettext(self, message: str, /, **values: object) -> str:
        return translate(self.lang, message, **values)

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        return translate_plural(self.lang, one, many, count, **values)

    def pgettext(self, context: str, message: str, /, **values: object) -> str:
        return translate_in(self.lang, context, message, **values)

    def aside(self, text: str) -> str:
        """The text in brackets, spaced to follow a word."""
        return self.pgettext("punctuation", " ({text})", text=text)

    def sentence(self, text: str) -> str:
        return self.pgettext("punctuation", "{text}.", text=text)

    def paragraph(self, sentences: Iterable[str]) -> str:
        """The sentences that are not empty, one after another."""

        def join(first: str, second: str) -> str:
            return self.pgettext("punctuation", "{first} {second}", first=first, second=second)

        return reduce(join, [text for text in sentences if text] or [""])

    def tally(self, keys: Iterable[str]) -> str:
        """`1 fixed, 3 upheld`, in the order in which each key first comes."""
        return self.comma.join(
            self.pgettext("tally", "{count} {label}", count=count, label=self(key))
            for key, count in Counter(keys).items()
        )
