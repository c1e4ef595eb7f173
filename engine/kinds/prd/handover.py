"""A PRD's tasks for whoever builds it: a Markdown task list, and rows that Jira and Linear import."""

import re
from collections.abc import Iterator

from engine.kinds.prd.acceptance import acceptance_sentence
from engine.kinds.prd.labels import DETAIL_LISTS
from engine.kinds.prd.record import PRD, NonFunctional, Requirement, Task, urgency
from engine.render.layout.page import Page
from engine.render.outline import (
    Block,
    Heading,
    Item,
    Line,
    Paragraph,
    Span,
    bullets,
    line,
    prose,
    section,
    strong,
)
from engine.render.phrases import shorten
from engine.safe import one_line

# The names that both trackers have by default.
_PRIORITIES = {"P0": "High", "P1": "Medium", "P2": "Low"}
_LONGEST_SUMMARY = 250
# Jira reads a description as wiki markup and Linear as Markdown. A backslash escapes these in both.
_MARKUP = re.compile(r"[*_\[\]{}!|~^]")


def task_fields(task: Task) -> Iterator[tuple[str, Line]]:
    """A task's lines below its title, each with the key of its label."""
    fields = [
        ("description", prose(task.description)),
        ("requirements", line(", ".join(task.requirements))),
        ("depends_on", line(", ".join(task.depends_on))),
        *(("file", line(Span(one_line(name), code=True))) for name in task.files),
        *(("new_file", line(Span(one_line(name), code=True))) for name in task.new_files),
    ]
    return ((key, spans) for key, spans in fields if spans)


def task_list(page: Page, prd: PRD) -> list[Block]:
    """All that it takes to build the PRD without opening it."""
    t = page.t
    advice = t.gettext(
        "Work from the top, with one pull request for each task. "
        "Tick a task when its acceptance tests pass and the earlier ones still do."
    )
    tasks: list[Block] = []
    for task in prd.tasks:
        tasks.append(Item(line(strong(task.id), " ", prose(task.title)), checkbox=True))
        tasks += _particulars(page, prd, task, depth=1)
    planned = {key for task in prd.tasks for key in task.requirements}
    rules = [
        Item(line(module.name, t.aside(t(key)), t.colon, prose(text)))
        for module in prd.modules
        for key in DETAIL_LISTS
        for text in (getattr(module.detail, key) if module.detail else [])
    ]
    return [
        *page.trial(),
        Heading(line(t("tasks"), t.colon, prose(prd.title)), 1),
        *page.incomplete(),
        page.stamp(at_end=True),
        *(Paragraph(spans) for spans in (prose(prd.summary), line(advice)) if spans),
        *page.standing(),
        *section(t("tasks"), tasks),
        *section(t("constraints"), bullets(item.statement for item in prd.constraints)),
        *section(t("non_functional"), bullets(f"{item.id} {item.statement}" for item in prd.non_functional)),
        *section(t("modules"), rules),
        *section(
            t("entities"),
            bullets(e.name + t.colon + t.semicolon.join(e.fields + e.relations) for e in prd.entities),
        ),
        *section(t("non_goals"), bullets(item.statement for item in prd.non_goals)),
        *section(
            t("unplanned"), bullets(f"{r.id} {r.statement}" for r in prd.requirements if r.id not in planned)
        ),
        *section(t("open_questions"), bullets(item.question for item in prd.open_questions)),
    ]


def _particulars(page: Page, prd: PRD, task: Task, depth: int) -> list[Item]:
    """A requirement that spans tasks has its tests under the last of them, where they can pass."""
    t = page.t
    # By its turn, a file that an earlier task created is one to change.
    made = {name for other in prd.tasks[: prd.tasks.index(task)] for name in other.new_files}
    files = {
        "files": task.files + [name for name in task.new_files if name in made],
        "new_files": [name for name in task.new_files if name not in made],
    }
    fields = task_fields(task.model_copy(update=files))
    items = [Item(line(t(key), t.colon, spans), depth) for key, spans in fields if key != "requirements"]
    for part in map(page.parts.get, task.requirements):
        if not isinstance(part, Requirement | NonFunctional):
            continue
        last = [other for other in prd.tasks if part.id in other.requirements][-1]
        if last is not task:
            tests = [t.gettext("Finished and tested in {task}.", task=last.id)]
        elif isinstance(part, Requirement):
            tests = [acceptance_sentence(test, t) for test in part.acceptance]
        else:
            tests = [t("verification") + t.colon + part.verification]
        priority = f" ({part.priority})" if isinstance(part, Requirement) else ""
        items.append(Item(line(part.id, priority, " ", prose(part.statement)), depth))
        items += [Item(prose(test), depth + 1) for test in tests]
    return items


def task_rows(page: Page, prd: PRD) -> list[list[str]]:
    """Jira needs `Summary` and has the rest mapped by hand; Linear finds its columns by their English names.

    Jira takes each link from a column of its own, and knows its target by `Issue ID`.
    """
    links = max(len(task.depends_on) for task in prd.tasks)
    header = [
        "Issue ID",
        "Issue Type",
        "Summary",
        "Title",
        "Description",
        "Priority",
        "Labels",
        "Status",
        "Assignee",
    ]
    rows = [[*header, *["Blocked by"] * links]]
    label = "-".join(re.findall(r"\w+", prd.title.lower()))[:60]
    for task in prd.tasks:
        title = shorten(f"{task.id} {task.title}", _LONGEST_SUMMARY)
        priority = urgency(task.requirements, {item.id: item.priority for item in prd.requirements})
        standing = [o for o in page.result.standing() if o.target in (task.id, *task.requirements)]
        texts = [
            *page.warnings("trial"),
            *("".join(span.text for span in item.line) for item in _particulars(page, prd, task, depth=0)),
            *(f"{page.t('standing')}{page.t.colon}{o.id} {one_line(o.problem)}" for o in standing),
        ]
        description = "\n\n".join(_MARKUP.sub(r"\\\g<0>", text) for text in texts)
        blockers = [other.removeprefix("T") for other in task.depends_on]
        fields = [title, title, description, _PRIORITIES[priority], label, "", ""]
        rows.append([task.id.removeprefix("T"), "Task", *fields, *blockers, *[""] * (links - len(blockers))])
    return rows
