"""What a revision changed, field by field."""

from rapidfuzz.distance import Postfix, Prefix

from engine.records.objection import Patch
from engine.render.layout.page import Page
from engine.render.layout.record import verbatim
from engine.render.outline import Block, Item, Paragraph, Span, line, muted, prose, section
from engine.render.phrases import shorten

_CONTEXT = 60
_LONGEST = 300


def changes(page: Page, *, say_if_none: bool = True) -> list[Block]:
    result, t = page.result, page.t
    if not result.parent_run_id:
        return []
    asked = [Paragraph(page.labelled("asked", verbatim(text))) for text in result.brief.changes[-1:]]
    listed = [block for patch in result.changes for block in _patch(page, patch)]
    if asked and not listed and result.status == "complete" and say_if_none:
        listed = [Paragraph(line(t.gettext("No element changed.")))]
    return section(t("changes"), [*asked, *listed])


def _patch(page: Page, patch: Patch) -> list[Block]:
    t, text_of = page.t, page.field_text
    if patch.before is None or patch.after is None:
        word = Span(t("removed"), tone="bad") if patch.after is None else Span(t("new"), tone="good")
        fields = patch.before or patch.after or {}
        main = next((name for name in ("name", "heading", "option", "statement") if name in fields), None)
        text = (
            text_of(fields[main]) if main else max((text_of(v) for v in fields.values()), key=len, default="")
        )
        return [Item(line(patch.element, " ", word, t.colon, prose(shorten(text, _LONGEST))))]
    blocks: list[Block] = [Item(line(patch.element, " ", Span(t("revised"), tone="warning")))]
    for name in patch.before | patch.after:
        old, new = patch.before.get(name), patch.after.get(name)
        if old == new:
            continue
        if isinstance(old, list) and isinstance(new, list) and sorted(map(str, old)) != sorted(map(str, new)):
            sides = [("removed", text_of(item)) for item in old if item not in new]
            sides += [("new", text_of(item)) for item in new if item not in old]
        else:
            sides = list(zip(("before", "after"), _differing(text_of(old), text_of(new)), strict=True))
        blocks += [
            Item(line(muted(prose(t(name)), t.aside(t(side)), t.colon), prose(text)), depth=1)
            for side, text in sides
            if text
        ]
    return blocks


def _differing(old: str, new: str) -> tuple[str, str]:
    """Both texts, without most of a long start or end that they share."""
    start = max(Prefix.similarity(old, new) - _CONTEXT, 0)
    end = max(Postfix.similarity(old[start:], new[start:]) - _CONTEXT, 0)

    def excerpt(text: str) -> str:
        return shorten("…" * bool(start) + text[start : len(text) - end] + "…" * bool(end), _LONGEST)

    return excerpt(old), excerpt(new)
