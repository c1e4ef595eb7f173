"""The wording in `roles/evaluation.yaml`."""

from functools import cache

from pydantic import BaseModel

from engine.checks.yaml_file import load_yaml
from engine.debate.roles import ROLES_DIR


class WorkedExample(BaseModel):
    sources: str
    question: str
    options: list[str]
    reason: str
    answer: str


class BaselinePrompt(BaseModel):
    system: str
    prompt: str
    short_reason: int
    example: WorkedExample


class RewordPrompt(BaseModel):
    system: str
    quota: str


class DraftPrompt(BaseModel):
    system: str
    stance: str
    incentive: str
    no_heading: str
    incomplete: str
    no_checks: str


class LabelPrompt(BaseModel):
    system: str
    no_line: str


class Prompts(BaseModel):
    baseline: BaselinePrompt
    reword: RewordPrompt
    draft: DraftPrompt
    label: LabelPrompt


@cache
def prompts() -> Prompts:
    return load_yaml(ROLES_DIR / "evaluation.yaml", Prompts)
