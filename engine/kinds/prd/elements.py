"""The elements of a PRD: who owns each, and what a model writes for it."""

from typing import Literal

from pydantic import Field

from engine.debate.replies import Drafted, Reply
from engine.debate.subject import ElementType
from engine.records.base import Level, Priority


class Note(Drafted):
    topic: Literal["background", "positioning", "value_proposition"]
    text: str


class Persona(Drafted):
    name: str
    needs: str


class Constraint(Drafted):
    statement: str


class Goal(Drafted):
    statement: str
    measure: str


class NonGoal(Drafted):
    statement: str


class Competitor(Drafted):
    name: str
    strengths: str
    weaknesses: str
    our_difference: str


class Differentiation(Drafted):
    text: str


class Feature(Reply):
    name: str
    priority: Priority


class Module(Drafted):
    name: str
    responsibility: str
    features: list[Feature] = Field(min_length=1)
    depends_on: list[str] = []


class Detail(Drafted):
    description: str
    business_rules: list[str] = []
    interactions: list[str] = []
    main_flow: list[str] = []
    branch_flows: list[str] = []
    exception_flows: list[str] = []
    analytics_events: list[str] = []


class Acceptance(Reply):
    given: str
    when: str
    then: str


class Requirement(Drafted):
    statement: str
    priority: Priority
    acceptance: list[Acceptance] = Field(min_length=1)
    covers: list[str] = []


class NonFunctional(Drafted):
    category: str
    statement: str
    verification: str


class Metric(Drafted):
    name: str
    target: str
    method: str


class Entity(Drafted):
    name: str
    fields: list[str] = Field(min_length=1)
    relations: list[str]


class Risk(Drafted):
    risk: str
    likelihood: Level
    impact: Level
    mitigation: str


class Question(Drafted):
    question: str


class Task(Drafted):
    title: str
    description: str = ""
    requirements: list[str] = Field(min_length=1)
    depends_on: list[str] = []
    files: list[str] = []
    new_files: list[str] = []


TYPES = {
    "note": ElementType("B", "planner", Note),
    "persona": ElementType("U", "planner", Persona),
    "constraint": ElementType("C", "planner", Constraint),
    "goal": ElementType("G", "planner", Goal),
    "non_goal": ElementType("N", "planner", NonGoal),
    "competitor": ElementType("X", "analyst", Competitor),
    "differentiation": ElementType("DF", "analyst", Differentiation, fixed=True),
    "module": ElementType("M", "architect", Module),
    "detail": ElementType("D", "writer", Detail, parent="module", fixed=True),
    "requirement": ElementType("R", "writer", Requirement, parent="module"),
    "non_functional": ElementType("NF", "writer", NonFunctional),
    "metric": ElementType("SM", "writer", Metric),
    "entity": ElementType("E", "modeller", Entity),
    "risk": ElementType("K", "writer", Risk),
    "question": ElementType("Q", "writer", Question),
    "task": ElementType("T", "writer", Task),
}
DETAIL_LISTS = tuple(name for name in Detail.model_fields if name not in ("description", *Drafted.last))
