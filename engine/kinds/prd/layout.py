"""A PRD in full, and as a digest for a screen. `readback` reads the full layout back in."""

import re
from collections.abc import Sequence

from pydantic import JsonValue

from engine.kinds.prd import graph, handover
from engine.kinds.prd.acceptance import acceptance_sentence, acceptance_steps
from engine.kinds.prd.diagram import architecture, features_phrase
from engine.kinds.prd.labels import COLUMNS, DETAIL_LISTS, LABELS
from engine.kinds.prd.readback import PrdReader
from engine.kinds.prd.record import PRD, Acceptance, Entity, Module, Requirement, Task
from engine.kinds.prd.tracker import requirement_rows
from engine.records.base import LEVELS, PRIORITIES, Part
from engine.records.inputs import Inputs
from engine.render.layout import record
from engine.render.layout.base import Layout
from engine.render.layout.page import Page
from engine.render.outline import (
    Block,
    Heading,
    Item,
    Paragraph,
    bullets,
    line,
    muted,
    prose,
    section,
    strong,
    table,
)
from engine.render.phrases import shorten

_SMALL_PRD_PARTS = 25


class PrdLayout(Layout[PRD]):
    model = PRD
    labels = LABELS
    coded_fields = ("id", "module", "priority")

    def title(self) -> str:
        return self.product.title

    def body(self) -> list[Block]:
        return _sections(self, self.product)

    def screen(self, on_terminal: bool) -> list[Block]:
        return [*self.opening(), *_digest(self, self.product)] if on_terminal else self.report()

    def rows(self) -> list[list[str]]:
        return requirement_rows(self.result, self.product, self.t)

    def task_list(self) -> list[Block]:
        return handover.task_list(self, self.product) if self.product.tasks else []

    def task_rows(self) -> list[list[str]]:
        return handover.task_rows(self, self.product)

    def field_text(self, value: JsonValue) -> str:
        if isinstance(value, dict) and value.keys() == Acceptance.model_fields.keys():
            return acceptance_sentence(Acceptance.model_validate(value), self.t)
        return super().field_text(value)

    def template_values(self, inputs: Inputs) -> dict[str, object]:
        return {
            "module_graph": graph.module_graph,
            "name_lines": graph.name_lines,
            "detail_lists": DETAIL_LISTS,
        }

    def reader(self) -> PrdReader:
        return PrdReader(self, self.product)


LAYOUT = PrdLayout


def _sections(page: Page, prd: PRD) -> list[Block]:
    t = page.t
    notes = (Paragraph(page.element(note, t(note.topic), t.colon, prose(note.text))) for note in prd.notes)
    known = {module.id for module in prd.modules}
    requirements = [
        *_requirements(page, [item for item in prd.requirements if item.module not in known]),
        *(block for module in prd.modules for block in _module(page, prd, module)),
    ]
    return [
        *_summary(page, prd),
        *section(t("overview"), notes),
        *_table(page, prd, "personas"),
        *_table(page, prd, "goals"),
        *section(t("non_goals"), _listed(page, prd.non_goals, "statement")),
        *section(t("constraints"), _listed(page, prd.constraints, "statement")),
        *_table(page, prd, "competitors"),
        *section(t("architecture"), architecture(prd, t)),
        *section(t("requirements"), requirements),
        *_table(page, prd, "non_functional"),
        *_table(page, prd, "metrics"),
        *section(t("entities"), (block for entity in prd.entities for block in _entity(page, entity))),
        *_table(page, prd, "risks"),
        *section(t("open_questions"), _listed(page, prd.open_questions, "question")),
        *section(t("tasks"), (block for task in prd.tasks for block in _task(page, task))),
    ]


def _digest(page: Page, prd: PRD) -> list[Block]:
    t = page.t
    # The most urgent requirements, taken from each module in turn.
    turns = {item.id: turn for module in prd.modules for turn, item in enumerate(_of_module(prd, module))}
    urgent = sorted(
        prd.requirements, key=lambda item: (PRIORITIES.index(item.priority), turns.get(item.id, 0))
    )
    gravest = sorted(prd.risks, key=lambda risk: -LEVELS.index(risk.impact) - LEVELS.index(risk.likelihood))
    command = f"`moot show {page.result.run_id} --out prd.md`"
    return [
        *_summary(page, prd),
        *_first(page, "goals", {goal.id: goal.statement for goal in prd.goals}, 4),
        *_first(page, "modules", {m.id: m.name + t.colon + m.responsibility for m in prd.modules}, 8),
        *_first(page, "requirements", {item.id: f"({item.priority}) {item.statement}" for item in urgent}, 6),
        *_first(page, "risks", {risk.id: risk.risk for risk in gravest}, 3),
        *_first(page, "open_questions", {item.id: item.question for item in prd.open_questions}, 3),
        *_first(page, "tasks", {task.id: task.title for task in prd.tasks}, 3),
        *record.cautions(page, briefly=True),
        *record.course(page),
        Paragraph(prose(t.gettext("This is a digest. The whole PRD: {command}", command=command))),
    ]


def _first(page: Page, key: str, texts: dict[str, str], most: int) -> list[Block]:
    """The start of a list, each entry cut to about two lines, or four in a small PRD."""
    t = page.t
    room = (80 if t.wide else 150) * (2 if len(page.parts) <= _SMALL_PRD_PARTS else 1)
    items: list[Block] = [
        Item(line(strong(part_id), " ", prose(shorten(text, room))))
        for part_id, text in list(texts.items())[:most]
    ]
    if (hidden := len(texts) - most) > 0:
        items.append(Item(muted(t.ngettext("and {count} more", "and {count} more", hidden))))
    return page.titled(key, items)


def _of_module(prd: PRD, module: Module) -> list[Requirement]:
    return [item for item in prd.requirements if item.module == module.id]


def _summary(page: Page, prd: PRD) -> list[Block]:
    paragraphs = [Paragraph(spans) for text in re.split(r"\n\s*\n", prd.summary) if (spans := prose(text))]
    return section(page.t("summary"), paragraphs)


def _listed(page: Page, parts: Sequence[Part], field: str) -> list[Block]:
    return [Item(page.element(part, prose(getattr(part, field)))) for part in parts]


def _table(page: Page, prd: PRD, name: str) -> list[Block]:
    t, columns = page.t, COLUMNS[name]
    rows = []
    for part in getattr(prd, name):
        texts = [t(getattr(part, f)) if f in ("likelihood", "impact") else getattr(part, f) for f in columns]
        *cells, last = map(prose, texts)
        rows.append([line(strong(part.id)), *cells, line(last, page.marks(part))])
    return section(t(name), table([t("id"), *map(t, columns.values())], rows))


def _module(page: Page, prd: PRD, module: Module) -> list[Block]:
    t = page.t
    names = {item.id: f"{item.id} {item.name}" for item in prd.modules}
    facts = {
        "responsibility": line(prose(module.responsibility), page.marks(module)),
        "features": prose(features_phrase(module, t)),
        "depends_on": prose(t.comma.join(names.get(needed, needed) for needed in module.depends_on)),
    }
    blocks: list[Block] = [Heading(line(module.id, " ", prose(module.name)), 3)]
    blocks += [Paragraph(page.labelled(key, spans)) for key, spans in facts.items() if spans]
    if detail := module.detail:
        blocks.append(Paragraph(page.element(detail, prose(detail.description))))
        for key in DETAIL_LISTS:
            blocks += page.titled(key, bullets(getattr(detail, key), numbered=key == "main_flow"))
    return blocks + _requirements(page, _of_module(prd, module))


def _requirements(page: Page, requirements: list[Requirement]) -> list[Block]:
    t = page.t
    blocks: list[Block] = []
    for requirement in requirements:
        statement = page.element(requirement, f"({requirement.priority}) ", prose(requirement.statement))
        blocks.append(Paragraph(statement, key_point=True))
        for test in requirement.acceptance:
            given, when, then = (
                line(strong(word), " ", prose(text)) for word, text in acceptance_steps(test, t)
            )
            blocks.append(Item(line(given, t.comma, when, t.comma, then)))
        blocks += [Item(muted(t("covers"), t.colon, prose(must))) for must in requirement.covers]
    return blocks


def _task(page: Page, task: Task) -> list[Block]:
    fields = (
        Item(line(muted(page.t(key), page.t.colon), spans)) for key, spans in handover.task_fields(task)
    )
    return [Paragraph(page.element(task, prose(task.title))), *fields]


def _entity(page: Page, entity: Entity) -> list[Block]:
    relations = (page.t("relation") + page.t.colon + text for text in entity.relations)
    return [Paragraph(page.element(entity, prose(entity.name))), *bullets([*entity.fields, *relations])]
