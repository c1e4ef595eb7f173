"""What is wrong with a checklist that loads: examples that its rules get wrong, and bad incentives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rapidfuzz import fuzz

from engine.checks.load import load_file
from engine.checks.rules import check_sample
from engine.checks.schema import ChecklistFile
from engine.checks.yaml_file import Location, YamlFile
from engine.records.checklist import Check, Checklist

_NUMBER = r"(?:[1-9]\d*|one|two|three|four|five|six|seven|eight|nine|ten|a dozen|twenty)"
_FINDINGS = r"(?:issue|problem|objection|finding|flaw|defect|concern|gap|risk|bug|weakness|fault|thing)"
_QUOTA = re.compile(
    rf"\b(?:at least|no fewer than|minimum of|exactly|find|raise|list|report|give|identify) {_NUMBER}"
    rf"(?:(?:-| to | or ){_NUMBER}|\+| or more)? (?:\w+ ){{0,2}}{_FINDINGS}"
    rf"|\b(?:always|must) (?:find|raise) (?:something|an? {_FINDINGS})|\bnever approve\b"
    r"|(?:至少|不少于|必须|找出|提出|列出)[^，。]{0,4}[\d一二两三四五六七八九十]+\s*[个条处项点]"
    r"[^，。]{0,3}(?:问题|意见|缺陷|异议|风险)",
    re.I,
)
_SAME_SENTENCE = 85
"""Out of 100: the likeness above which a sentence was copied, give or take a word."""


@dataclass(frozen=True)
class Remark:
    level: Literal["error", "warning"]
    line: int
    message: str


def lint_file(path: Path, *, writer_persona: str, project_dir: Path | None) -> list[Remark]:
    """Raises InputError if the file does not load at all."""
    checklist = load_file(path, project_dir=project_dir)
    file = YamlFile(path)
    positions = {entry.id: index for index, entry in enumerate(file.validate(ChecklistFile).checks)}
    remarks = [
        Remark("warning", file.line(location), message)
        for location, message in _stance_faults(checklist, writer_persona)
    ]
    for check in checklist.checks:
        here: Location = ("checks", positions[check.id]) if check.id in positions else ("extends",)
        remarks += [Remark(level, file.line((*here, *at)), text) for level, at, text in check_faults(check)]
    return sorted(remarks, key=lambda remark: remark.line)


def quota_in(text: str) -> str | None:
    """The words that ask for a number of findings, if any do."""
    match = _QUOTA.search(text)
    return match[0] if match else None


def _stance_faults(checklist: Checklist, writer_persona: str) -> Iterator[tuple[Location, str]]:
    if _shares_a_sentence(checklist.stance, writer_persona):
        yield (
            ("stance",),
            "the stance shares the writer's persona, and such a reviewer praises everything. "
            "Describe somebody who suffers if the work is wrong.",
        )
    if not checklist.incentive:
        yield (
            ("incentive",),
            "there is no incentive. Say what a missed problem costs the reviewer.",
        )
    for key, text in (("stance", checklist.stance), ("incentive", checklist.incentive)):
        if quota := quota_in(text):
            yield (key,), _quota_message(quota)


def check_faults(check: Check) -> Iterator[tuple[Literal["error", "warning"], Location, str]]:
    if quota := quota_in(check.question):
        yield "warning", ("question",), _quota_message(quota)
    if check.rule is None:
        return
    for index, text in enumerate(check.examples.fires):
        if not check_sample(check, text):
            remedy = "Fix one of them." if check.rule_only else "Only a model can catch it."
            message = f"the rule of `{check.id}` does not fire on {text!r}. {remedy}"
            yield "error" if check.rule_only else "warning", ("examples", "fires", index), message
    for index, text in enumerate(check.examples.passes):
        if check_sample(check, text):
            message = f"the rule of `{check.id}` fires on {text!r}, which should pass. Fix one of them."
            yield "error", ("examples", "passes", index), message


def _quota_message(quota: str) -> str:
    return f"“{quota}” sets a quota, and a reviewer with a quota invents findings. Let it find nothing."


def _shares_a_sentence(stance: str, persona: str) -> bool:
    def sentences(text: str) -> list[str]:
        parts = (" ".join(part.lower().split()) for part in re.split(r"[.!?。！？]", text))
        return [part for part in parts if len(part.encode()) >= 24]

    return any(
        fuzz.partial_ratio(ours, theirs) >= _SAME_SENTENCE
        for ours in sentences(stance)
        for theirs in sentences(persona)
    )
