"""The elements of an exported PRD: the inverse of `layout`."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from rapidfuzz import fuzz

from engine.kinds.prd import values
from engine.kinds.prd.integrity import dependency_faults, module_faults
from engine.kinds.prd.labels import COLUMNS, DETAIL_LISTS
from engine.kinds.prd.record import PRD, Entity, Module, ModuleDetail, Note, Question, Requirement, Task
from engine.records.base import LEVELS, PRIORITIES, Part
from engine.records.transcript import Element, strings_in
from engine.render.layout.page import Page
from engine.render.outline import Block, Heading, Item, Line, Paragraph, Table, plain
from engine.render.readback.reading import (
    Loose,
    ParsedExport,
    Reader,
    heading_id,
    sameness,
    split_id,
    texts_of,
    without_marks,
)

_TOPICS = get_args(Note.model_fields["topic"].annotation)
_MODULE_LINES = ("responsibility", "features", "depends_on")
_TASK_LINES = ("description", "requirements", "depends_on", "file", "new_file")
_PRIORITY = re.compile(r"[(（\[]?(P\d)\b[)）\]]?[:：]?\s*", re.IGNORECASE)


class PrdReader(Reader):
    never_empty = ("priority", "module", "topic", "likelihood", "impact")
    parent_field = "module"

    def __init__(self, page: Page, prd: PRD) -> None:
        super().__init__(page)
        self.prd = prd

    def read(self, blocks: list[Block], untouched: ParsedExport | None) -> ParsedExport:
        ordinary = None  # The lines of the untouched export.
        if untouched:
            texts = [*(loose.text for loose in untouched.loose), *strings_in(untouched.fields)]
            ordinary = {sameness(row) for text in texts for row in text.split("\n\n")}
        return _Parser(self.page, self.prd).read(list(_parted(blocks, self.page)), ordinary)

    def without(self, content: dict[str, Any], gone: Set[str]) -> dict[str, Any]:
        if "depends_on" not in content:
            return content
        return content | {"depends_on": [other for other in content["depends_on"] if other not in gone]}

    def faults(self, draft: Sequence[Element]) -> list[str]:
        modules = [element for element in draft if element.type == "module"]
        tasks = [element for element in draft if element.type == "task"]
        return module_faults(modules) + dependency_faults(tasks, "task") if modules else ["no module is left"]


def _parted(blocks: list[Block], page: Page) -> Iterator[Block]:
    """Without its blank line, a paragraph joins the one above. Its bold id or label parts them again."""
    firsts = [span for block in blocks if isinstance(block, Paragraph | Item) for span in block.line[:1]]
    starts = page.parts.keys() - {span.text for span in firsts if span.bold}
    starts |= {page.t(key) for key in (*_MODULE_LINES, *DETAIL_LISTS)}
    for block in blocks:
        if not isinstance(block, Paragraph | Item):
            yield block
            continue
        cuts = [index for index, span in enumerate(block.line) if index and span.bold and span.text in starts]
        ends = [*cuts, len(block.line)]
        yield replace(block, line=block.line[: ends[0]])
        yield from (Paragraph(block.line[start:end]) for start, end in pairwise(ends))


class _Parser:
    def __init__(self, page: Page, prd: PRD) -> None:
        self.page, self.t = page, page.t
        self.modules = {module.id: module for module in prd.modules}
        self.names = {module.id: module.name for module in prd.modules}
        self.columns = {part.id: columns for name, columns in COLUMNS.items() for part in getattr(prd, name)}
        self.referable = {
            "requirements": {part.id: "" for part in [*prd.requirements, *prd.non_functional]},
            "depends_on": {task.id: task.title for task in prd.tasks},
        }
        self.files = {name for task in prd.tasks for name in task.files}
        self.reading = ParsedExport()
        self.heading = self.section = ""
        self.in_summary = False
        self.module: Module | None = None
        self.detail: ModuleDetail | None = None
        self.owner: Part | None = None
        """The element that a list here belongs to."""
        self.listing: str | None = None
        """The field of the detail that a list here fills."""

    def read(self, blocks: list[Block], ordinary: set[str] | None) -> ParsedExport:
        openers = self._openers(blocks, ordinary)
        for index, block in enumerate(blocks):
            part = openers.get((index, 0))
            if isinstance(block, Item) and not part:
                self._item(block)
                continue
            self.owner = self.listing = None
            if isinstance(block, Heading):
                self._heading(block, part)
            elif isinstance(block, Table):
                for number, row in enumerate(block.rows):
                    self._row(row, block.rows[0], openers.get((index, number)))
            elif isinstance(block, Paragraph | Item) and part:
                self._element(part, plain(block.line))
            elif not (isinstance(block, Paragraph) and self._paragraph(plain(block.line))):
                self.reading.leave(self.heading, block)
        return self.reading

    def _openers(self, blocks: list[Block], ordinary: set[str] | None) -> dict[tuple[int, int], Part]:
        """The line on which each element starts. Of an element and its edited copy, the copy is new text."""
        candidates: dict[str, list[tuple[bool, float, int, int]]] = {}
        for index, block in enumerate(blocks):
            for row, part_id, text, certain in self._claims(block):
                # A rule may start with an id too. Unless it is bold, it must be a line that was not there.
                if certain or (ordinary is not None and sameness(text) not in ordinary):
                    own = " ".join(strings_in(self.page.parts[part_id].model_dump(exclude={"detail"})))
                    candidates.setdefault(part_id, []).append((certain, fuzz.ratio(text, own), -index, -row))
        return {(-max(found)[2], -max(found)[3]): self.page.parts[key] for key, found in candidates.items()}

    def _claims(self, block: Block) -> Iterator[tuple[int, str, str, bool]]:
        """Each row that starts with a fitting id: its number, the id, its text, and whether that is sure."""
        if isinstance(block, Table):
            for number, row in enumerate(block.rows):
                if row and (part_id := plain(row[0]).strip()) in self.columns:
                    yield number, part_id, " ".join(map(plain, row)), True
        elif isinstance(block, Heading) and block.level > 1:
            text = plain(block.line)
            part_id, name = heading_id(text, self.names)
            if part_id and (name != text or block.level > 2):
                yield 0, part_id, text, name != text
        elif isinstance(block, Paragraph | Item):
            part_id, _ = split_id(text := plain(block.line))
            if part_id in self.page.parts and part_id not in self.columns and part_id not in self.modules:
                yield 0, part_id, text, block.line[0].bold

    def _open(self, part: Part) -> dict[str, Any]:
        self.in_summary = False
        inside = self.module.id if self.module and part is not self.module else None
        self.reading.places.setdefault(
            part.id, inside or (self.section if part is self.module else self.heading)
        )
        return self.reading.fields.setdefault(part.id, {})

    def _leave(self, text: str, part: Part | None = None) -> None:
        if text.strip():
            self.reading.loose.append(Loose(part.id if part else self.heading, text.strip()))

    def _heading(self, block: Heading, part: Part | None) -> None:
        text = plain(block.line)
        self.in_summary = bool(values.word(text, ["summary"], self.t)) and block.level > 1
        if isinstance(part, Module):
            self.module, self.detail = part, part.detail
            self._open(part)["name"] = heading_id(text, self.names)[1]
        elif block.level == 1 and not self.reading.fields:
            self.reading.fields["title"] = {"text": text}
            return
        else:
            if block.level <= 3:
                self.module = self.detail = None
            self.section = text if block.level <= 2 else self.section
            self.reading.loose.append(Loose("" if block.level <= 2 else self.section, text))
        self.heading = text

    def _element(self, part: Part, line: str) -> None:
        fields, self.owner = self._open(part), part
        text = without_marks(split_id(line)[1], part, self.page)
        if isinstance(part, Requirement):
            if found := _PRIORITY.match(text):
                text, priority = text[found.end() :], found[1].upper()
                fields["priority"] = priority if priority in PRIORITIES else None
                if priority not in PRIORITIES:
                    self._leave(self.t("priority") + self.t.colon + priority, part)
            fields |= {"statement": text, "module": self.module.id if self.module else None}
        elif isinstance(part, Note):
            fields["topic"], fields["text"] = values.labelled(text, _TOPICS, self.t)
        elif isinstance(part, ModuleDetail):
            fields["description"], self.detail = text, part
        else:
            fields[{Entity: "name", Question: "question", Task: "title"}.get(type(part), "statement")] = text

    def _paragraph(self, text: str) -> bool:
        """Take a paragraph that opens no element, if it is the summary or has a field's label."""
        if self.in_summary:
            summary = self.reading.fields.setdefault("summary", {"text": ""})
            summary["text"] = f"{summary['text']}\n\n{text}".strip()
            return True
        key, rest = values.labelled(text, (*_MODULE_LINES, *DETAIL_LISTS), self.t)
        if key in DETAIL_LISTS and self.detail:
            self.listing = key
            self._open(self.detail).setdefault(key, []).extend([rest] if rest else [])
            return True
        if not self.module or key not in _MODULE_LINES or key in (fields := self._open(self.module)):
            return False
        if key == "features":
            fields[key] = values.features(rest)
        elif key == "depends_on":
            fields[key] = values.dependencies(rest, self.names)
        else:
            fields[key] = without_marks(rest, self.module, self.page)
        return fields[key] is not None

    def _item(self, item: Item) -> None:
        text, owner = plain(item.line).strip(), self.owner
        if not text or (self.in_summary and self._paragraph(f"- {text}")):
            return
        if self.listing and self.detail:
            self._open(self.detail)[self.listing].append(text)
        elif isinstance(owner, Task) and not item.depth:
            if not self._task_line(self._open(owner), text):
                self._leave(text, owner)
        elif isinstance(owner, Requirement | Entity) and not item.depth:
            key, value = self._listed_field(owner, item.line)
            if value is None:
                self._leave(text, owner)
            else:
                self._open(owner).setdefault(key, []).append(value)
        else:
            self._leave(text, owner if item.depth else None)
            self.owner = owner if item.depth else None

    def _task_line(self, fields: dict[str, Any], text: str) -> bool:
        """A file that no task names yet is left to the writer, who can choose only one that exists."""
        key, rest = values.labelled(text, _TASK_LINES, self.t)
        if key in ("file", "new_file"):
            if known := key == "new_file" or rest.strip("`") in self.files:
                fields.setdefault(f"{key}s", []).append(rest.strip("`"))
            return known
        if key is None or key in fields:
            return False
        fields[key] = rest if key == "description" else values.dependencies(rest, self.referable[key])
        return fields[key] is not None

    def _listed_field(self, owner: Requirement | Entity, spans: Line) -> tuple[str, object]:
        key, rest = values.labelled(
            plain(spans), ["relation" if isinstance(owner, Entity) else "covers"], self.t
        )
        if isinstance(owner, Entity):
            return "relations" if key else "fields", rest.strip()
        if key:
            musts = [*owner.covers, *self.page.result.brief.must]
            return "covers", next((must for must in musts if sameness(must) == sameness(rest)), None)
        return "acceptance", values.acceptance(spans, self.t)

    def _row(self, row: list[Line], header: list[Line], part: Part | None) -> None:
        whole = "".join(texts_of(Table([row])))
        if part is None:
            self._leave(whole)
            return
        fields, columns = self._open(part), self.columns[part.id]
        if len(row) != len(header):  # A stray `|` or merged cells: nobody can tell which cell is which.
            fields |= dict.fromkeys(columns)
            self._leave(whole)
            return
        by_label = {label: name for name, label in columns.items()}
        names = [by_label.get(values.word(plain(cell), by_label, self.t) or "") for cell in header[1:]]
        if len(names) == len(columns):  # A renamed column is known by its position.
            names = [
                name or (None if own in names else own) for name, own in zip(names, columns, strict=True)
            ]
        last = list(columns)[-1]
        for name, label, cell in zip(names, header[1:], row[1:], strict=True):
            text = without_marks(plain(cell), part, self.page) if name == last else plain(cell).strip()
            value = values.word(text, LEVELS, self.t) if name in ("likelihood", "impact") else text
            if name:
                fields[name] = value
            if text and (name is None or value is None):
                self._leave(plain(label) + self.t.colon + text, part)
