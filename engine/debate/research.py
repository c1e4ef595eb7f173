"""The researcher's turns: find passages, and put those that matter on the record."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.debate.desk import Desk, together
from engine.debate.kind import Stage, Step
from engine.debate.material import (
    Material,
    brief_shown,
    fitting,
    room_for_facts,
    show_fact,
    windows,
)
from engine.debate.schema import Reply, many, record, text
from engine.records.entries import from_notes
from engine.records.evidence import BRIEF_SOURCE, Fact, in_source_order
from engine.records.inputs import Inputs
from engine.records.transcript import State, Turn
from engine.threads import abandonable

_READING_SHARE = 0.45
_MOST_SEARCHED_TOKENS = 36_000
_READINGS_WHEN_SEARCHING = 3


def researching(inputs: Inputs) -> Iterator[Stage]:
    if inputs.web:
        yield [Step("researcher", "search")]
    yield [Step("researcher", "research")]


async def search(desk: Desk, state: State, step: Step) -> Turn:
    """Fetch pages in a turn of their own, so that a resumed run reads the same ones."""
    from engine.evidence.web import search_web

    assert desk.settings and desk.settings.searxng_url
    queries = await _queries(desk, state, web=True) or [desk.inputs.brief.text]
    where = {"searxng_url": desk.settings.searxng_url, "lang": desk.inputs.brief.lang}
    found = await abandonable(
        partial(search_web, queries, allowed_hosts=desk.settings.allowed_hosts, **where)
    )
    known = {source.name for source in desk.inputs.sources}
    pages = [page for page in found.sources if page.name not in known]
    for page in pages:
        desk.library.add(page)
    return Turn(sources=pages, warnings=found.warnings)


async def research(desk: Desk, state: State, step: Step) -> Turn:
    budget = desk.budget("researcher", _READING_SHARE)
    angles = desk.kind.angles()
    if desk.library.tokens <= budget:
        readings = [(angle, desk.library.passages()) for angle in angles]
    else:
        queries = [*desk.kind.topics(), *await _queries(desk, state, web=False)]
        found = desk.library.select(queries, min(budget * _READINGS_WHEN_SEARCHING, _MOST_SEARCHED_TOKENS))
        readings = [("; ".join(angles), window) for window in windows(found, budget, show_fact)]
    shared = len({passages[0].id for _, passages in readings if passages}) > 1
    replies = await together(_read(desk, state, *reading, shared=shared) for reading in readings)

    answered = [reply for reply in replies if reply is not None]
    room = room_for_facts(desk)
    facts = [desk.library[fact_id] for fact_id in _by_turns([reply.get("facts", []) for reply in answered])]
    warnings = []
    if len(answered) < len(replies):
        facts += desk.library.select(desk.kind.topics(), room)
        warnings.append(
            desk.gettext(
                "The researcher gave no usable reply, so a keyword search chose facts for the record."
            )
        )
    whole = len(desk.library.passages(BRIEF_SOURCE))
    if any(len(brief_shown(desk, state, role)) < whole for role in desk.kind.speakers):
        warnings.append(
            desk.gettext(
                "The brief is too long to show whole: the debate saw its start, its end and what the "
                "researcher picked. Give long background with -s."
            )
        )
    return Turn(
        facts=in_source_order(fitting(facts, room, show_fact)),
        read=list(dict.fromkeys(fact.id for _, passages in readings for fact in passages)),
        entries=from_notes(
            {key: _by_turns([reply.get(key, []) for reply in answered]) for key in ("missing", "background")}
        ),
        warnings=warnings,
    )


def _by_turns(lists: list[list[str]]) -> list[str]:
    """Merge ranked lists, every list's first before any list's second."""
    ranked = sorted(((rank, item) for items in lists for rank, item in enumerate(items)), key=lambda x: x[0])
    return list(dict.fromkeys(item for _, item in ranked))


async def _queries(desk: Desk, state: State, *, web: bool) -> list[str]:
    material = _subject(desk, state)
    if not web:
        material.passages("a sample of the sources", desk.library.select(desk.kind.topics(), 600))
    schema = record(queries=many(text("a few keywords"), least=1, most=4 if web else 10))
    request = desk.request(
        "researcher", "queries", material, schema, max_tokens=400, web=web, angles=desk.kind.angles()
    )
    return list(((await desk.ask(request)).value or {}).get("queries", []))


def _subject(desk: Desk, state: State) -> Material:
    material = Material(desk, state, "researcher").add("options", "\n".join(desk.inputs.brief.options))
    if desk.inputs.documents:
        lines = list(desk.kind.targets(state).values())
        material.elements(desk.kind.overview(lines, desk.budget("researcher", 0.2)))
    return material


async def _read(
    desk: Desk, state: State, angle: str, passages: Sequence[Fact], *, shared: bool
) -> Reply | None:
    """A reader who shares the passages with others cannot tell what is missing, and is not asked."""
    material = _subject(desk, state)
    material.passages("passages", [fact for fact in passages if fact.id not in material.citable])
    unsourced = all(source.name == BRIEF_SOURCE for source in [*desk.inputs.sources, *state.sources])
    may_recall = unsourced and desk.kind.family == "document"
    schema = record(
        **material.citing(),
        **(
            {} if shared else {"missing": many(text("a fact that matters and that no passage gives"), most=5)}
        ),
        **({"background": many(text("one thing that you know to be so"), most=6)} if may_recall else {}),
    )
    request = desk.request(
        "researcher",
        "research",
        material,
        schema,
        max_tokens=1200,
        angle=angle,
        may_recall=may_recall,
        shared=shared,
    )
    return (await desk.ask(request)).value
