"""The words that the live view and the views of a stored run use, beyond those of a report."""

from engine.render.label import pgettext
from engine.render.labels import Labels

_WORDS = {
    "code": pgettext("run", "code"),
    "person": pgettext("run", "person"),
    "complete": pgettext("run", "complete"),
    "incomplete": pgettext("run", "incomplete"),
    "running": pgettext("run", "running"),
    "unreadable": pgettext("run", "unreadable"),
    "debate": pgettext("run", "debate"),
    "pipeline": pgettext("run", "pipeline"),
    "single": pgettext("run", "single"),
    "reopened": pgettext("run", "reopened"),
    "gone": pgettext("run", "gone"),
    "changed": pgettext("run", "changed"),
    "insufficient_evidence": pgettext("run", "insufficient evidence"),
    "none_qualifies": pgettext("run", "no option qualifies"),
}
_ACTIONS = {
    "search": pgettext("action", "search"),
    "research": pgettext("action", "research"),
    "options": pgettext("action", "options"),
    "plan": pgettext("action", "plan"),
    "analyse": pgettext("action", "analyse"),
    "outline": pgettext("action", "outline"),
    "modules": pgettext("action", "modules"),
    "entities": pgettext("action", "entities"),
    "draft": pgettext("action", "draft"),
    "write": pgettext("action", "write"),
    "solo": pgettext("action", "solo"),
    "round_off": pgettext("action", "round off"),
    "review": pgettext("action", "review"),
    "review_outline": pgettext("action", "review outline"),
    "answer": pgettext("action", "answer"),
    "rule": pgettext("action", "rule"),
    "mend": pgettext("action", "mend"),
    "check": pgettext("action", "check"),
    "sweep": pgettext("action", "final rule check"),
    "decide": pgettext("action", "decide"),
    "structure": pgettext("action", "structure"),
    "reckon": pgettext("action", "workings"),
    "tasks": pgettext("action", "tasks"),
    "carry": pgettext("action", "carry over"),
    "follow_up": pgettext("action", "follow up"),
    "read_changes": pgettext("action", "read the changes"),
    "match": pgettext("action", "match findings"),
    "recall": pgettext("action", "read the records"),
    "precedent": pgettext("action", "check precedent"),
    "relate": pgettext("action", "relate to the records"),
    "inherit": pgettext("action", "inherit"),
    "adopt": pgettext("action", "adopt"),
    "revise": pgettext("action", "revise"),
    "route": pgettext("action", "route"),
    "steer": pgettext("action", "steer"),
    "overrule": pgettext("action", "overrule"),
}
_ENTRIES = {
    "closing": pgettext("entry", "the dissent, risks and conditions"),
    "missing": pgettext("entry", "what is missing"),
    "requested": pgettext("entry", "a request"),
    "background": pgettext("entry", "background"),
    "title": pgettext("entry", "the title"),
    "summary": pgettext("entry", "the summary"),
    "outline": pgettext("entry", "the outline"),
    "options": pgettext("entry", "the options"),
    "strengths": pgettext("entry", "strengths"),
    "matched": pgettext("entry", "matches with earlier findings"),
    "skipped_checks": pgettext("entry", "the checks left out"),
    "size": pgettext("entry", "the size"),
    "comparisons": pgettext("entry", "comparisons"),
    "notices": pgettext("entry", "notices"),
    "pinned": pgettext("entry", "what a person wrote"),
    "recalled": pgettext("entry", "the records that apply"),
    "precedents": pgettext("entry", "precedents"),
}


class RunWords(Labels):
    def __init__(self, lang: str) -> None:
        super().__init__(lang, _WORDS)

    def action(self, name: str) -> str:
        return self.pgettext(*_ACTIONS[name]) if name in _ACTIONS else name.replace("_", " ")

    def entry(self, tag: str) -> str:
        return self.pgettext(*_ENTRIES[tag]) if tag in _ENTRIES else tag.replace("_", " ")

    def calls(self, count: int) -> str:
        return self.ngettext("{count:,} call", "{count:,} calls", count)

    def tokens(self, count: int) -> str:
        return self.ngettext("{count:,} token", "{count:,} tokens", count)

    def seconds(self, seconds: float) -> str:
        return self.gettext("{seconds:.1f} s", seconds=seconds)

    def elements(self, count: int) -> str:
        return self.ngettext("{count:,} element", "{count:,} elements", count)

    def facts(self, count: int) -> str:
        return self.ngettext("{count:,} fact", "{count:,} facts", count)
