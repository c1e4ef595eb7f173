"""`checklist draft`: a model proposes checks from a team's own files, and code runs their examples."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from engine.checks.lint import check_faults, quota_in
from engine.checks.parse import parse
from engine.checks.terms import fold, term_pattern
from engine.debate.replies import object_schema
from engine.debate.roles import fill
from engine.errors import InputError, ModelError
from engine.evaluation.prompts import prompts
from engine.evaluation.stances.reviewing import ROLE, Model
from engine.evidence.tokens import estimate_tokens
from engine.language import detect_language, translate
from engine.models.request import Json, Request
from engine.records.base import SEVERITIES
from engine.records.checklist import Check, Checklist, Examples, Rule
from engine.records.evidence import Source

_TEXT: Json = {"type": "string"}
_TEXTS: Json = {"type": "array", "items": _TEXT, "maxItems": 12}
_SECTION = object_schema({"names": _TEXTS})
_CHECK = object_schema(
    {
        "id": _TEXT,
        "question": _TEXT,
        "applies_when": _TEXT,
        "scope": {"type": "string", "enum": ["passage", "document"]},
        "severity": {"type": "string", "enum": list(SEVERITIES)},
        "terms": _TEXTS,
        "fires": _TEXTS,
        "passes": _TEXTS,
    }
)
_SCHEMA = object_schema(
    {
        "reason": _TEXT,
        "description": _TEXT,
        "stance": _TEXT,
        "sections": {"type": "array", "items": _SECTION, "maxItems": 40},
        "checks": {"type": "array", "items": _CHECK, "maxItems": 20},
    }
)


async def draft(
    name: str, sources: Sequence[Source], model: Model, notify: Callable[[str], None]
) -> Checklist:
    """What still fails once the model has had its tries is left out, so the result always passes `lint`."""
    files = [
        {
            "name": source.name,
            "headings": [each.title for each in parse(source).sections],
            "text": source.text,
        }
        for source in sources
    ]
    prompt = json.dumps(files, ensure_ascii=False, indent=1)
    if (size := estimate_tokens(prompt)) > model.prompt_tokens:
        raise InputError(
            f"The files hold about {size:,} tokens, and {model.name} has room for {model.prompt_tokens:,}. "
            "Give fewer files, or name a larger model with -m."
        )
    text = "\n".join(source.text for source in sources)
    request = Request(
        ROLE, "draft", prompts().draft.system, prompt, _SCHEMA, model.reply_tokens,
        gate=lambda reply: _Draft(name, text, reply).problems,
    )  # fmt: skip
    answer = await model.caller.ask(request)
    drafted = _Draft(name, text, answer.value) if answer.value else None
    if drafted is None or not drafted.checklist.checks:
        raise ModelError(f"{model.name} drafted no usable check. Try again, or name a larger model with -m.")
    for problem in drafted.problems:
        notify(f"Left out: {problem}")
    return drafted.checklist


class _Draft:
    """The sound part of a reply as a checklist, and what is wrong with the rest."""

    def __init__(self, name: str, text: str, reply: Json) -> None:
        self.problems: list[str] = []
        self._name, self._folded, self._lang = name, fold(text), detect_language(text)
        self._ids: set[str] = set()
        self._wording = prompts().draft
        stance = _tidy(reply["stance"])
        checks = [*self._sections(reply["sections"]), *self._checks(reply["checks"])]
        if not checks:
            self.problems.append(self._wording.no_checks)
        self.checklist = Checklist(
            name=name,
            description=_tidy(reply["description"]),
            stance=stance if stance and not self._sets_quota(stance) else self._wording.stance,
            incentive=self._wording.incentive,
            checks=checks,
        )

    def _sections(self, sections: list[Json]) -> Iterator[Check]:
        for names in filter(None, (_terms(section["names"]) for section in sections)):
            if not term_pattern(names).search(self._folded):
                self.problems.append(fill(self._wording.no_heading, name=names[0]))
                continue
            filler = translate(self._lang, "The author has written this part.")
            check = Check(
                id=self._id(f"missing-{names[0]}"),
                pack=self._name,
                question=translate(self._lang, "Is the section “{name}” missing or unfilled?", name=names[0]),
                severity="major",
                scope="document",
                rule=Rule(kind="required-section", sections=names),
                rule_only=True,
                examples=Examples(fires=["…"], passes=[f"## {names[0]}\n\n{filler}"]),
            )
            if self._runs(check):
                yield check

    def _checks(self, entries: list[Json]) -> Iterator[Check]:
        for entry in entries:
            question, terms = _tidy(entry["question"]), _terms(entry["terms"])
            fires, passes = (
                [text.strip() for text in entry[key] if text.strip()] for key in ("fires", "passes")
            )
            if not (question and fires and passes):
                self.problems.append(fill(self._wording.incomplete, id=entry["id"]))
            elif not self._sets_quota(question):
                check = Check(
                    id=self._id(entry["id"]),
                    pack=self._name,
                    question=question,
                    severity=entry["severity"],
                    applies_when=_tidy(entry["applies_when"]) or None,
                    scope=entry["scope"],
                    rule=Rule(kind="terms", terms=terms) if terms else None,
                    examples=Examples(fires=fires, passes=passes),
                )
                yield check if self._runs(check) else check.model_copy(update={"rule": None})

    def _runs(self, check: Check) -> bool:
        faults = [message for _, _, message in check_faults(check)]
        self.problems += faults
        return not faults

    def _sets_quota(self, text: str) -> bool:
        if quota := quota_in(text):
            self.problems.append(fill(prompts().reword.quota, quota=quota))
        return bool(quota)

    def _id(self, wanted: str) -> str:
        stem = "-".join(re.findall(r"[^\W_]+", wanted.lower())) or "check"
        options = (stem, *(f"{stem}-{number}" for number in range(2, len(self._ids) + 2)))
        chosen = next(option for option in options if option not in self._ids)
        self._ids.add(chosen)
        return chosen


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _terms(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(_tidy(text) for text in texts if re.search(r"\w", text)))
