"""Computed figures as blocks: the totals, the options side by side, and how each figure was reached."""

from engine.records.workings import Working, WorkingInput
from engine.render import costing, phrases
from engine.render.layout.page import Page
from engine.render.outline import Block, Item, Line, Paragraph, Span, line, muted, prose, strong, table
from engine.safe import one_line


def totals(page: Page) -> list[Block]:
    t = page.t
    blocks: list[Block] = []
    for option in page.costed():
        notes = t.semicolon.join(option.notes(t))
        about = muted(t.aside(one_line(notes)))
        blocks.append(Item(line(prose(option.option), t.colon, strong(option.amount), about)))
    return blocks


def side_by_side(page: Page) -> list[Block]:
    t, options = page.t, page.costed()
    rows = [
        [
            prose(label),
            *(
                prose(" + ".join(item.amount + t.aside(t("assumption")) * item.assumed for item in items))
                for items in cells
            ),
        ]
        for label, cells in costing.side_by_side(options)
    ]
    sums = [line(strong(option.amount), page.cited([option.total.id])) for option in options]
    names = [phrases.shorten(option.option, 60) for option in options]
    return table([t("line_item"), *names], [*rows, [line(strong(t("sum"))), *sums]] if rows else [])


def by_option(page: Page) -> list[Block]:
    """For a screen: each total over its line items, and the other figures by value alone."""
    t, options = page.t, page.costed()
    blocks: list[Block] = []
    listed = {option.total.id for option in options}

    def itemise(total: Working, depth: int) -> None:
        items = costing.line_items(total, page.workings)
        for item in items if len(items) > 1 else []:
            note = t.aside(t("assumption")) * item.assumed
            origin = [item.fact] if item.fact else [item.working] * (item.working != total.id)
            blocks.append(
                Item(line(prose(item.label), t.colon, item.amount, note, page.cited(origin)), depth)
            )
            if item.working not in listed:
                listed.add(item.working)
                part = page.workings[item.working]
                if depth == 1 and any(given.working for given in part.inputs):
                    itemise(part, 2)

    for option in options:
        sum_ = line(prose(option.option), t.colon, strong(option.amount), page.cited([option.total.id]))
        blocks.append(Item(sum_))
        itemise(option.total, 1)
    blocks += [
        Item(line(prose(each.label), t.colon, costing.amount(each), page.cited([each.id])))
        for each in page.result.workings
        if each.id not in listed
    ]
    assumed = dict.fromkeys(
        f"{costing.spoken(given.name)} = {costing.amount(given)}"
        for each in page.result.workings
        for given in each.inputs
        if not (given.fact or given.working)
    )
    blocks += [Item(line(prose(text), Span(t.aside(t("assumption")), tone="warning"))) for text in assumed]
    rest = t.gettext(
        "For each formula and the quotes behind it: `moot show {run} --out report.html` (or .md, .xlsx).",
        run=page.result.run_id,
    )
    return [*blocks, Paragraph(muted(prose(rest)))] if blocks else []


def workings(page: Page) -> list[Block]:
    return [block for working in page.result.workings for block in _working(page, working)]


def _working(page: Page, working: Working) -> list[Block]:
    t = page.t
    option = muted(t.aside(phrases.shorten(working.option, 60))) if working.option else ()
    title = line(prose(working.label), option, t.colon, strong(costing.amount(working)))
    steps = f"{costing.formula(working)} = {costing.arithmetic(working)}"
    return [
        Item(page.element(working, title)),
        Item(prose(steps), depth=1),
        *(
            Item(
                line(prose(f"{costing.spoken(i.name)} = {costing.as_counted(i)}"), _origin(page, i)), depth=1
            )
            for i in working.inputs
        ),
    ]


def _origin(page: Page, given: WorkingInput) -> Line:
    t = page.t
    if given.working:
        return page.cited([given.working])
    if not (facts := [page.facts[key] for key in given.quoted() if key in page.facts]):
        return line(Span(t.aside(t("assumption")), tone="warning"))
    quotes = (
        phrases.quoted("".join(phrases.around(fact.quote, given.span)), t)
        + ("" if t.wide else " ")
        + phrases.fact_origin(fact, t)
        for fact in facts
    )
    ends = t.aside(one_line(given.interval)) if given.interval else ""
    return muted(ends, t.colon, prose(t.comma.join(quotes)), page.cited(given.quoted()))
