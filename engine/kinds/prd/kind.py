"""A PRD: outlined by three roles, reviewed while that is cheap, and then written module by module."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from engine.debate.answer import MEND
from engine.debate.context import Action, Stage, Step
from engine.debate.replies import Narrowing, only_if
from engine.debate.review import REVIEW_OUTLINE
from engine.debate.roles import KINDS_DIR
from engine.debate.subject import Content, Draft, must_labels
from engine.kinds.base import Kind
from engine.kinds.parts import authoring, part_fields, patched_closing
from engine.kinds.prd import integrity, outline, tasks, writing
from engine.kinds.prd.code import MOST_LISTED, code_files
from engine.kinds.prd.elements import DETAIL_LISTS, TYPES
from engine.kinds.prd.record import PRD
from engine.records.entries import Summary, Title
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.transcript import Element, State

_LISTS = {
    "personas": "persona",
    "constraints": "constraint",
    "goals": "goal",
    "non_goals": "non_goal",
    "non_functional": "non_functional",
    "metrics": "metric",
    "entities": "entity",
    "risks": "risk",
    "open_questions": "question",
    "tasks": "task",
}
_EMPTY_LISTS = {
    "module": ("depends_on", "covers"),
    "requirement": ("covers",),
    "detail": DETAIL_LISTS,
    "task": ("depends_on", "files", "new_files"),
}


class PrdKind(Kind):
    family = "prd"
    prompts = KINDS_DIR / "prd.yaml"
    asks_for = "idea"
    lasting = (*Kind.lasting, outline.Size)
    covering = ("requirement",)
    types = TYPES
    waves = (("planner", "analyst", "architect"), ("writer", "modeller"))
    references = frozenset({"depends_on", "covers", "requirements", "files", "new_files"})

    @cached_property
    def files(self) -> list[str]:
        return code_files(self.inputs.sources)

    @property
    def speakers(self) -> list[str]:
        return [role for role in super().speakers if role != "modeller" or self.inputs.brief.data_model]

    def drafting(self, state: State) -> Iterator[Stage]:
        if self.inputs.mode == "single":
            return iter([[Step("writer", writing.WRITE_ALONE)]])
        return authoring(self, state, "architect", self._first_draft(state))

    def _first_draft(self, state: State) -> Iterator[Stage]:
        yield [Step("planner", outline.PLAN)]
        analysis = [] if _is_a_change(state) else [Step("analyst", outline.ANALYSE)]
        yield [*analysis, Step("architect", outline.DIVIDE)]
        if self.inputs.mode == "debate":
            yield [Step("reviewer", REVIEW_OUTLINE)]
        yield from self.answering(state)
        data_model = [Step("modeller", writing.MODEL_DATA)] if self.inputs.brief.data_model else []
        across, plan = [Step("writer", writing.ROUND_OFF), *data_model], [Step("writer", tasks.PLAN_TASKS)]
        # Tasks build the non-functional requirements too, and only a small change has none to wait for.
        yield from [across + plan] if _is_a_change(state) else [across, plan]

    def follow_up(self, state: State, action: Action) -> Iterator[Stage]:
        if integrity.unwritten(state):
            yield [Step("writer", writing.WRITE, state.round, repeat=int(action == MEND))]

    def closing(self, state: State) -> Iterator[Stage]:
        return patched_closing(self, state, writing.STRUCTURE)

    def variables(self, state: State) -> dict[str, object]:
        return super().variables(state) | {"one_page": _is_a_change(state), "has_code": bool(self.files)}

    def targets(self, state: State) -> Draft:
        """In the order of the document, each module followed by what belongs to it."""
        rank = {name: index for index, name in enumerate(TYPES)}
        place = {element_id: index for index, element_id in enumerate(state.elements)}
        place |= {task.id: index for index, task in enumerate(integrity.in_working_order(state.elements))}

        def position(element: Element) -> tuple[int, int, int]:
            head = state.elements[element.parent] if element.parent else element
            return rank[head.type], place[head.id], rank[element.type]

        return {element.id: element for element in sorted(state.elements.values(), key=position)}

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        def ids(*types: str) -> list[str]:
            return [element.id for element in draft.values() if element.type in types]

        if type_name != "task":
            return {"covers": must_labels(self.inputs.brief.must), "depends_on": ids("module")}
        return {
            "requirements": ids("requirement", "non_functional"),
            "depends_on": ids("task"),
            # Too many to list are typed, and then `faults` refuses one that does not exist.
            "files": self.files if len(self.files) <= MOST_LISTED else None,
            "new_files": only_if(self.files),
        }

    def to_reply(self, element: Element) -> Content:
        labels = must_labels(self.inputs.brief.must)
        covers = [label for label, must in labels.items() if must in element.content.get("covers", [])]
        return {name: value for name, value in {**element.content, "covers": covers}.items() if value}

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        content = dict(fields)
        if "covers" in fields:
            content["covers"] = [
                m for k, m in must_labels(self.inputs.brief.must).items() if k in fields["covers"]
            ]
        if existing := [name for name in fields.get("new_files", []) if name in self.files]:
            content["files"] = fields.get("files", before.content["files"] if before else []) + existing
            content["new_files"] = [name for name in fields["new_files"] if name not in existing]
        for name in self.references & content.keys():
            content[name] = list(dict.fromkeys(content[name]))
        for name in () if before else _EMPTY_LISTS.get(type_name, ()):
            content.setdefault(name, [])
        return content

    def faults(self, draft: Draft) -> list[str]:
        return integrity.faults(self.inputs.brief, draft, self.files)

    def ruled_by_code(self, state: State) -> list[Objection]:
        # An open question is the right place for what is undecided, and background binds nobody.
        binding = state.of_type("goal", "detail", "requirement", "non_functional", "metric", "entity")
        return integrity.coverage_objections(self.inputs.brief, state) + self.rule_hits(binding)

    def claims(self, state: State) -> dict[str, str]:
        """The digits in a file's name are no figure."""
        return super().claims(state) | {
            task.id: f"{task.content['title']}\n{task.content.get('description', '')}"
            for task in state.of_type("task")
        }

    def product(self, state: State) -> dict[str, Product]:
        if not state.elements:
            return {}
        draft = list(self.targets(state).values())

        def parts(type_name: str) -> list[dict[str, Any]]:
            return [
                {**part_fields(element, state), **({"module": element.parent} if element.parent else {})}
                for element in draft
                if element.type == type_name
            ]

        details = {detail["module"]: detail for detail in parts("detail")}
        prd = {
            "title": state.required(Title).title,
            "summary": (state.latest(Summary) or Summary(summary="")).summary,
            "notes": parts("note")
            + [{**note, "topic": "differentiation"} for note in parts("differentiation")],
            "competitors": [{**row, "assumption": not row["facts"]} for row in parts("competitor")],
            "modules": [{**module, "detail": details.get(module["id"])} for module in parts("module")],
            "requirements": parts("requirement"),
            **{field: parts(type_name) for field, type_name in _LISTS.items()},
        }
        return {"prd": PRD.model_validate(prd)}


def _is_a_change(state: State) -> bool:
    return (state.latest(outline.Size) or outline.Size()).size == "change"
