"""What a drawing in a DOCX file shows: pictures, charts, diagrams, embedded objects and text boxes."""

from collections.abc import Callable, Iterator

from lxml.etree import _Element as Element

from engine.evidence.formats import charts, seen
from engine.evidence.formats.flow import Block, Paragraph, table_of
from engine.evidence.formats.markup import tag
from engine.evidence.formats.package import Part, R
from engine.evidence.formats.seen import Run
from engine.evidence.formats.word_xml import W, is_on

_PARTS = {"txbxContent", "chart", "relIds", "blip", "imagedata", "textpath", "txBody", "contentPart"}


def read_drawing(
    drawing: Element, part: Part, read_blocks: Callable[[Element], list[Block]]
) -> tuple[list[Run], list[Block]]:
    """What stands in the line, and what follows the paragraph."""
    label = drawing.find("*/{*}docPr")
    label = drawing.find("{*}shape") if label is None else label
    get = (drawing if label is None else label).get
    description = get("descr") or get("alt") or get("title") or ""
    if is_on(get("hidden")) or "visibility:hidden" in get("style", ""):
        return [seen.picture()._replace(hidden=True)], []
    if tag(drawing) == "object":
        program = next((found.get("ProgID", "") for found in drawing.iter("{*}OLEObject")), "")
        return [seen.stand_in("object", description or program, seen.OBJECT)], []
    runs: list[Run] = []
    blocks: list[Block] = []
    has_picture = False
    for element in _parts(drawing):
        match tag(element):
            case "txbxContent":
                blocks += read_blocks(element)
            case "textpath":
                runs.append(Run(f" {element.get('string', '')} "))
            case "txBody":
                blocks += _labels(element)
            case "chart":
                chart = linked.root if (linked := part.linked(element.get(f"{R}id"))) else None
                rows = [] if chart is None else charts.rows(chart)
                title = "" if chart is None else charts.title(chart)
                runs.append(seen.stand_in("chart", title or description, "" if rows else seen.CHART))
                blocks += [table_of(rows)] if rows else []
            case "relIds":  # SmartArt: its words can be had, but not how they are joined.
                has_picture = True
                diagram = part.linked(element.get(f"{R}dm"))
                blocks += _labels(diagram.root) if diagram and diagram.root is not None else []
            case _:
                has_picture = True
    is_decoration = label is not None and any(is_on(flag.get("val")) for flag in label.iter("{*}decorative"))
    if (has_picture or (description and not runs and not blocks)) and not is_decoration:
        runs.append(seen.picture(description))
    return runs, blocks


def _parts(parent: Element) -> Iterator[Element]:
    for child in parent:
        if tag(child) in _PARTS:
            yield child
        elif tag(child) != "Fallback" and child.tag != f"{W}rPr":
            yield from _parts(child)


def _labels(holder: Element) -> list[Block]:
    return [
        Paragraph([_label_run(run) for run in paragraph if tag(run) in ("r", "fld", "br")])
        for paragraph in holder.iter("{*}p")
    ]


def _label_run(run: Element) -> Run:
    look = run.find("{*}rPr")
    get = (run if look is None else look).get
    baseline = get("baseline", "0").rstrip("%")
    return Run(
        run.findtext("{*}t") or ("\n" if tag(run) == "br" else ""),
        raised=baseline != "0" and not baseline.startswith("-"),
        lowered=baseline.startswith("-"),
        struck=get("strike", "noStrike") != "noStrike",
    )
