"""A reviewer's stance, with `extends` already resolved."""

from typing import Literal

from engine.records.base import Record, Severity

Strictness = Literal["lenient", "standard", "strict"]
RuleKind = Literal[
    "terms",
    "pattern",
    "placeholder",
    "unmeasured",
    "required-section",
    "empty-section",
    "broken-reference",
    "duplicate-id",
    "unclosed-fence",
    "long-sentence",
    "numbering-gap",
    "count-mismatch",
    "undefined-acronym",
    "doubled-word",
]
TERM_LISTS = ("terms", "unless_timed", "unless_measured")


class Examples(Record):
    fires: list[str] = []
    passes: list[str] = []


class Rule(Record):
    """The part of a check that code decides."""

    kind: RuleKind
    terms: list[str] = []
    """Whole words or phrases, in any case; a final `*` stands for any ending."""
    unless_timed: list[str] = []
    """Terms that a duration or a rate nearby makes precise."""
    unless_measured: list[str] = []
    """Terms that any quantity nearby makes precise."""
    allow: list[str] = []
    """Phrases inside which a term or pattern is harmless."""
    pattern: str | None = None
    sections: list[str] = []
    """Words of the headings to look under, or, for `required-section`, to look for."""
    skip_sections: list[str] = []
    shared_sections: list[str] = []
    """Wider sections that stand in for a required one, if they use one of `shared_terms`."""
    shared_terms: list[str] = []
    requirements_only: bool = False
    """True to leave alone the prose that binds nobody."""
    when: list[str] = []
    """The rule runs only on a document that has one of these terms."""
    when_sections: list[str] = []
    """Of documents with headings, it runs only on one that has one of these words in a heading."""
    min_words: int = 0
    """The rule runs only on a document of at least this length."""
    max_words: int = 50
    """The longest sentence that `long-sentence` lets pass."""
    yields_to: list[str] = []
    """Ids of checks whose finding on the same statement has the same root cause."""
    guess: bool = False
    """True to let the debate dismiss its findings, even where no model is asked the question."""
    severity: Severity | None = None
    """For the rule's findings, where it differs from the check's."""
    problem: str | None = None
    """Replaces the built-in wording; `{found}` stands for what matched."""
    suggestion: str | None = None
    problem_zh: str | None = None
    suggestion_zh: str | None = None


class Check(Record):
    id: str
    pack: str
    """The checklist that defined it."""
    question: str
    severity: Severity
    applies_when: str | None = None
    scope: Literal["passage", "document"] = "passage"
    """`document` when the question can be answered only with the whole text in view."""
    rule: Rule | None = None
    rule_only: bool = False
    """True when the rule settles the question, so that no model is asked."""
    examples: Examples = Examples()

    @property
    def name(self) -> str:
        return f"{self.pack}.{self.id}"


class Checklist(Record):
    name: str
    description: str = ""
    extends: list[str] = []
    """The names of all the checklists that it builds on."""
    stance: str
    incentive: str = ""
    strictness: Strictness = "standard"
    checks: list[Check]
