"""An article, a design, a plan or a report: templates over one document model."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.debate.kind import Action, Draft, ElementType, Kind, Stage, Step
from engine.debate.schema import Schema
from engine.kinds.document import writing
from engine.kinds.document.record import Document, Section
from engine.kinds.document.template import Template
from engine.kinds.parts import authoring, part_fields, patched_closing
from engine.records.inputs import Inputs
from engine.records.transcript import State


class DocumentKind(Kind):
    family = "document"
    types = {"section": ElementType("S", "writer", ordered=True)}

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        self.subject = f"the {inputs.kind}"

    def drafting(self, state: State) -> Iterator[Stage]:
        return authoring(self, state, "writer", [[Step("writer", "outline")], [Step("writer", "draft")]])

    def closing(self, state: State) -> Iterator[Stage]:
        return patched_closing(self, state)

    def actions(self) -> Mapping[str, Action]:
        return {
            "outline": writing.outline,
            "draft": writing.draft,
            "structure": writing.structure,
            "solo": writing.solo,
        }

    def angles(self) -> list[str]:
        return Template.model_validate(self.inputs.template).angles

    def fields(self, type_name: str, draft: Draft, citing: dict[str, Schema]) -> dict[str, Schema]:
        return {"heading": writing.HEADING, "body": writing.BODY}

    def faults(self, draft: Draft) -> list[str]:
        return [] if draft else ["the document has no section"]

    def product(self, state: State) -> dict[str, Any]:
        if not state.elements:
            return {}
        sections = [Section(**part_fields(section, state)) for section in state.of_type("section")]
        background = state.notes.get("background", [])
        return {"document": Document(title=state.notes["title"], sections=sections, background=background)}
