"""A PRD's information architecture, drawn by code from its modules."""

import re

from engine.kinds.prd.record import PRD, Module
from engine.render.labels import Labels
from engine.render.outline import Block, Diagram, Table, line, prose
from engine.render.phrases import shorten

# Mermaid reads quotes, HTML, Markdown, directives, icons, formulas and `direction LR` even
# inside a quoted label.
_MERMAID_MARKUP = re.compile(r"""["#$%&*<>\[\\\]_`{|}~]|:(?=\S)|(?<=direction) """)


def architecture(prd: PRD, t: Labels) -> list[Block]:
    """Nothing for a single module, whose own heading says it all."""
    if len(prd.modules) < 2:
        return []
    rows = [
        [prose(f"{item.id} {item.name}"), prose(features_phrase(item, t)), line(", ".join(item.depends_on))]
        for item in prd.modules
    ]
    header = [line(t(key)) for key in ("module", "features", "depends_on")]
    return [Diagram(_mermaid(prd, t), Table([header, *rows]))]


def features_phrase(module: Module, t: Labels) -> str:
    return t.semicolon.join(feature.name + t.aside(feature.priority) for feature in module.features)


def _mermaid(prd: PRD, t: Labels) -> str:
    nodes = {module.id: f"m{number}" for number, module in enumerate(prd.modules, 1)}
    arrow = t.pgettext("prd", "depends on")
    rows = [f"product([{_label(prd.title)}])"]
    for module in prd.modules:
        node = nodes[module.id]
        rows.append(f"product --- {node}[{_label(f'{module.id} {module.name}')}]")
        rows += [
            f"{node} --- {node}f{number}({_label(f'{feature.priority} {feature.name}')})"
            for number, feature in enumerate(module.features, 1)
        ]
    rows += [
        f"{nodes[module.id]} -.->|{_label(arrow)}| {nodes[needed]}"
        for module in prd.modules
        for needed in module.depends_on
        if needed in nodes
    ]
    return "\n".join(["flowchart LR", *(f"  {row}" for row in rows)])


def _label(text: str) -> str:
    return '"' + _MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", shorten(text, 60) or "…") + '"'
