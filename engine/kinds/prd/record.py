"""A product requirements document."""

from collections.abc import Iterable, Mapping
from typing import Literal

from engine.records.base import Part, Priority, Record, Risk
from engine.records.result import Product


class Note(Part):
    topic: Literal["background", "positioning", "value_proposition", "differentiation"]
    text: str


class Persona(Part):
    name: str
    needs: str


class Statement(Part):
    statement: str


class Goal(Part):
    statement: str
    measure: str


class Competitor(Part):
    """One row of the comparison table."""

    name: str
    strengths: str
    weaknesses: str
    our_difference: str
    assumption: bool = False
    """True when no quoted fact supports the row."""


class Feature(Record):
    name: str
    priority: Priority


class ModuleDetail(Part):
    description: str
    business_rules: list[str] = []
    interactions: list[str] = []
    main_flow: list[str] = []
    branch_flows: list[str] = []
    exception_flows: list[str] = []
    analytics_events: list[str] = []


class Module(Part):
    name: str
    responsibility: str
    features: list[Feature] = []
    depends_on: list[str] = []
    """Module ids. They never form a cycle."""
    covers: list[str] = []
    """The must-haves that its requirements have to meet, as typed."""
    detail: ModuleDetail | None = None


class Acceptance(Record):
    given: str
    when: str
    then: str


class Requirement(Part):
    module: str
    statement: str
    priority: Priority
    acceptance: list[Acceptance] = []
    covers: list[str] = []
    """The must-haves that it meets, as typed."""


class NonFunctional(Part):
    category: str
    statement: str
    verification: str


class Metric(Part):
    name: str
    target: str
    method: str


class Entity(Part):
    name: str
    fields: list[str] = []
    relations: list[str] = []


class Question(Part):
    question: str


class Task(Part):
    """The work of one pull request."""

    title: str
    description: str = ""
    requirements: list[str] = []
    """The ids of the requirements that it builds, whose acceptance tests are its own."""
    depends_on: list[str] = []
    """The ids of earlier tasks."""
    files: list[str] = []
    """The sources that it changes."""
    new_files: list[str] = []


def urgency(requirements: Iterable[str], priorities: Mapping[str, Priority]) -> Priority:
    """A task's priority is that of its most urgent requirement. Non-functional ones have none."""
    return min((priorities[key] for key in requirements if key in priorities), default="P1")


class PRD(Product):
    title: str
    summary: str
    notes: list[Note] = []
    personas: list[Persona] = []
    constraints: list[Statement] = []
    goals: list[Goal] = []
    non_goals: list[Statement] = []
    competitors: list[Competitor] = []
    modules: list[Module] = []
    requirements: list[Requirement] = []
    non_functional: list[NonFunctional] = []
    metrics: list[Metric] = []
    entities: list[Entity] = []
    risks: list[Risk] = []
    open_questions: list[Question] = []
    tasks: list[Task] = []
    """In an order in which they can be done. Every P0 and P1 requirement has one."""
