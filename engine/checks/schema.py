"""A checklist as its file spells it: anything may be left to the checklist that it extends."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from engine.records.base import Severity
from engine.records.checklist import RuleKind, Strictness

NAME = re.compile(r"\w[\w-]*")


def _name(text: str) -> str:
    if not NAME.fullmatch(text):
        raise ValueError("use only letters, digits and hyphens")
    return text


def _term(text: str) -> str:
    if not text.strip("*- "):
        raise ValueError("a term cannot be blank")
    return text


def _pattern(text: str) -> str:
    try:
        if re.search(text, ""):
            raise ValueError("it matches even empty text, so it would fire everywhere")
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from error
    return text


_folded = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[Text], _listed]
Terms = list[Annotated[str, AfterValidator(_term)]]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, defer_build=True)


class RuleEntry(Entry):
    """The fields of `Rule`, and two that edit an inherited rule's terms."""

    kind: RuleKind | None = None
    terms: Terms = []
    unless_timed: Terms = []
    unless_measured: Terms = []
    add_terms: Terms = []
    remove_terms: Terms = []
    allow: Terms = []
    pattern: Annotated[str, AfterValidator(_pattern)] | None = None
    sections: Terms = []
    skip_sections: Terms = []
    shared_sections: Terms = []
    shared_terms: Terms = []
    requirements_only: bool = False
    when: Terms = []
    when_sections: Terms = []
    min_words: int = Field(default=0, ge=0)
    max_words: int | None = Field(default=None, gt=0)
    yields_to: Texts = []
    guess: bool = False
    severity: Annotated[Severity, _folded] | None = None
    problem: Text | None = None
    suggestion: Text | None = None
    problem_zh: Text | None = None
    suggestion_zh: Text | None = None


class ExamplesEntry(Entry):
    fires: Texts = []
    passes: Texts = []


class CheckEntry(Entry):
    id: Name
    question: Text | None = None
    severity: Annotated[Severity, _folded] | None = None
    applies_when: Text | None = None
    scope: Literal["passage", "document"] | None = None
    rule: RuleEntry | None = None
    rule_only: bool = False
    examples: ExamplesEntry | None = None


class ChecklistFile(Entry):
    name: Name | None = None
    description: str = ""
    extends: Texts = []
    stance: Text | None = None
    incentive: str | None = None
    strictness: Annotated[Strictness, _folded] | None = None
    drop: Texts = []
    checks: list[CheckEntry] = []
