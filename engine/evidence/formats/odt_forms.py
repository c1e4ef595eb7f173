"""What the controls and form fields of an OpenDocument text show."""

from lxml.etree import _Element as Element

from engine.evidence.formats import seen
from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.odt_styles import attributes


def field_text(mark: Element) -> str:
    """A form field that came from Word."""
    values: dict[str, list[str]] = {}
    for parameter in map(attributes, mark):
        values.setdefault(parameter.get("name", ""), []).append(parameter.get("value", ""))
    if attributes(mark).get("type", "").endswith("CHECKBOX"):
        return seen.check_box(values.get("Checkbox_Checked") == ["true"])
    chosen = integer("".join(values.get("Dropdown_Selected", ())))
    return "".join(values.get("Dropdown_ListEntry", [])[chosen : chosen + 1])


def control_text(control: Element | None) -> str:
    own = attributes(control)
    if control is None or tag(control) == "password":
        return ""
    if tag(control) in ("checkbox", "radio"):
        is_checked = own.get("current-state") == "checked" or own.get("current-selected") == "true"
        return f"{seen.check_box(is_checked)} {own.get('label', '')}"
    options = map(attributes, control.iterchildren("{*}option"))
    chosen = [option.get("label", "") for option in options if option.get("current-selected") == "true"]
    return ", ".join(chosen) or own.get("current-value") or own.get("value") or own.get("label", "")
