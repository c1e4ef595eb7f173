"""An article, a design, a plan or a report: templates over one document model."""

from collections.abc import Iterator

from engine.debate.context import Stage, Step
from engine.debate.roles import KINDS_DIR
from engine.debate.subject import Draft, ElementType
from engine.kinds.base import Kind
from engine.kinds.document import writing
from engine.kinds.document.record import Document, Section
from engine.kinds.document.template import Template, load_template
from engine.kinds.job import Job
from engine.kinds.parts import authoring, part_fields, patched_closing
from engine.records.entries import Background, Title
from engine.records.inputs import Inputs
from engine.records.result import Product
from engine.records.transcript import State
from engine.settings import Settings


class DocumentKind(Kind):
    follows_precedent = False
    family = "document"
    prompts = KINDS_DIR / "document.yaml"
    types = {"section": ElementType("S", "writer", writing.Section, ordered=True)}
    takes_background = True

    @classmethod
    def inputs_from(cls, job: Job, settings: Settings) -> Inputs:
        name, template = load_template(job.kind, settings.project_dir)
        inputs = super().inputs_from(job, settings)
        inputs.kind, inputs.template = name, template.model_dump()
        return inputs

    def default_checklist(self) -> str:
        return Template.model_validate(self.inputs.template).checklist

    def angles(self) -> list[str]:
        return Template.model_validate(self.inputs.template).angles

    def drafting(self, state: State) -> Iterator[Stage]:
        if self.inputs.mode == "single":
            return iter([[Step("writer", writing.WRITE_ALONE)]])
        return authoring(
            self, state, "writer", [[Step("writer", writing.OUTLINE)], [Step("writer", writing.DRAFT)]]
        )

    def closing(self, state: State) -> Iterator[Stage]:
        return patched_closing(self, state, writing.STRUCTURE)

    def faults(self, draft: Draft) -> list[str]:
        return [] if draft else ["the document has no section"]

    def product(self, state: State) -> dict[str, Product]:
        if not state.elements:
            return {}
        document = Document(
            title=state.required(Title).title,
            sections=[Section(**part_fields(section, state)) for section in state.of_type("section")],
            background=(state.latest(Background) or Background()).background,
        )
        return {"document": document}
