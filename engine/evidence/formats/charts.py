"""The figures that an Office chart stores with itself."""

from lxml.etree import _Element as Element

from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.number_formats import shown


def title(chart: Element) -> str:
    """The chart's title, then those of its axes, which often hold the unit."""
    titles = (" ".join(map(_text, found.iter("{*}p", "{*}v"))).strip() for found in chart.iter("{*}title"))
    return "; ".join(filter(None, titles))


def rows(chart: Element) -> list[list[str]]:
    """A header, then each point's series, category and value. Empty if the chart stores none."""
    points = []
    for series in chart.iter("{*}ser"):
        parts = {tag(child): child for child in series}
        name = " ".join(value.text or "" for value in parts["tx"].iter("{*}v")) if "tx" in parts else ""
        categories = _points(parts.get("cat", parts.get("xVal")))
        sizes = _points(parts.get("bubbleSize"))
        for index, value in _points(parts.get("val", parts.get("yVal")), _shown_as(series)).items():
            size = f" (size {sizes[index]})" if index in sizes else ""
            points.append([name, categories.get(index, str(index + 1)), value + size])
    return [["Series", "Category", "Value"], *points] if points else []


def _shown_as(series: Element) -> str | None:
    """The format of the series' labels or of its axis, if that has a unit, which the figures often lack."""
    plot = next(series.iterancestors(), series)
    keys = [key.get("val") for key in plot.iterchildren("{*}axId")][1:2]
    axes = [axis for axis in plot.itersiblings("{*}valAx") for key in axis[:1] if key.get("val") in keys]
    for holder in (series.find("{*}dLbls"), plot.find("{*}dLbls"), *axes):
        found = None if holder is None else holder.find("{*}numFmt")
        if found is not None and found.get("sourceLinked") not in ("1", "true"):
            code = found.get("formatCode", "General")
            if shown(1, code).strip("0123456789.,"):
                return code
    return None


def _text(element: Element) -> str:
    return (element.text or "") + "".join(text.text or "" for text in element.iter("{*}t"))


def _points(data: Element | None, shown_as: str | None = None) -> dict[int, str]:
    if data is None:
        return {}
    if levels := data.findall(".//{*}lvl"):  # The innermost comes first, and an outer one names a stretch.
        points = _points(levels[0])
        for level in levels[1:4]:
            outer, current = _points(level), ""
            for index in points:
                current = outer.get(index, current)
                points[index] = f"{current} {points[index]}".strip()
        return points
    code = data.findtext(".//{*}formatCode")
    return {
        integer(point.get("idx")): _value(
            point.findtext("{*}v") or "", shown_as or point.get("formatCode", code)
        )
        for point in data.iter("{*}pt")
    }


def _value(stored: str, code: str | None) -> str:
    try:
        return shown(float(stored), code) if code else stored
    except (ValueError, OverflowError):
        return stored
