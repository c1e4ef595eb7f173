"""What code tells the arbiter and the reader about a decision's figures."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from engine.kinds.decision.record import Comparison
from engine.kinds.decision.scoring import is_disqualified
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.language import translate
from engine.records.transcript import Element, State
from engine.records.workings import BreakEven, FigureLink
from engine.workings import break_evens, figure_of, leader, shown
from engine.workings.expression import as_text
from engine.workings.prose import links, placeholders

_MOST_BREAK_EVENS = 6


def flips(state: State, lang: str) -> list[BreakEven]:
    """Among the options that still qualify, and of the figures that could turn out otherwise."""
    workings = list(Sheet(state.elements).workings.values())
    out = [option.content["option"] for option in state.of_type("option") if is_disqualified(option)]
    ahead, found = leader(workings, out), []
    marked = {
        (e.id, i["name"]) for e in state.of_type(WORKING) for i in e.content["inputs"] if i.get("fixed")
    }
    fixed = {figure_of(i) for w in workings for i in w.inputs if (w.id, i.name) in marked}
    possible = [flip for flip in break_evens(workings, out) if figure_of(flip.input) not in fixed]
    for working, given, at, rival in possible[:_MOST_BREAK_EVENS]:
        assert ahead and ahead.option and rival.option
        is_shared = sum(figure_of(given) in map(figure_of, each.inputs) for each in workings) > 1
        label = translate(lang, "wherever it is used") if is_shared else working.label
        words = {
            "input": given.name.replace("_", " "), "label": label, "rival": rival.option,
            "leader": ahead.option, "value": shown(given.value, given.unit), "at": shown(at, given.unit),
        }  # fmt: skip
        if at > Decimal(given.value):
            statement = translate(
                lang,
                "“{rival}” overtakes “{leader}” if {input} ({label}) rises from {value} to {at}.",
                **words,
            )
        else:
            statement = translate(
                lang,
                "“{rival}” overtakes “{leader}” if {input} ({label}) falls from {value} to {at}.",
                **words,
            )
        found.append(
            BreakEven(
                working=working.id, input=given.name, fact=given.fact, value=given.value, unit=given.unit,
                flips_at=as_text(at), leader=ahead.option, overtaken_by=rival.option, statement=statement,
            )
        )  # fmt: skip
    return found


def comparisons(state: State) -> list[Comparison]:
    return [
        Comparison(**limit, option=option.content["option"])
        for option in state.of_type("option")
        for limit in option.content.get("limits", [])
        if "holds" in limit
    ]


def relied_on(option: Element, state: State, sheet: Sheet) -> list[str]:
    """The workings that are the option's own or that its case uses, with all behind them."""
    own = [each.id for each in state.of_type(WORKING) if each.content.get("for_option") == option.id]
    limits = [key for limit in option.content.get("limits", []) for key in limit.get("workings", [])]
    named = sheet.named
    used = [named[name].id for name in placeholders(option.text()) if name in named]
    return sheet.behind([*own, *(key for key in limits if key in sheet.workings), *used])


def figure_links(
    texts: Mapping[str, str], cited: Mapping[str, list[str]], state: State
) -> Iterator[FigureLink]:
    """A figure leads to a working, to a quote that its text cites, or to one that a working uses."""
    workings = sorted(Sheet(state.elements).workings.values(), key=lambda each: not each.total)
    inputs = [key for each in workings for key in each.facts]
    for where, text in texts.items():
        facts = [
            state.facts[key] for key in dict.fromkeys([*cited.get(where, []), *inputs]) if key in state.facts
        ]
        yield from links(where, text, workings, facts)
