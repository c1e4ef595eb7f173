"""The researcher's turns: find passages, and put those that matter on the record."""

from collections.abc import Iterator, Sequence
from functools import partial

from pydantic import Field

from engine.debate.context import Action, Stage, Step, Task, TurnContext, together
from engine.debate.prompt import FACTS_SHARE, PromptContext, brief_shown, fitting, show_fact, windows
from engine.debate.replies import Count, Form, Reply, only_if
from engine.records.entries import Background, Missing
from engine.records.evidence import BRIEF_SOURCE, Fact, in_source_order
from engine.records.inputs import Inputs
from engine.records.transcript import Turn
from engine.threads import abandonable

_READING_SHARE = 0.45
_MOST_SEARCHED_TOKENS = 36_000
_READINGS_WHEN_SEARCHING = 3


class Queries(Reply):
    queries: list[str]


class Selection(Reply):
    facts: list[str] = []
    missing: list[str] = Field(default=[], max_length=5)
    background: list[str] = Field(default=[], max_length=6)


def researching(inputs: Inputs) -> Iterator[Stage]:
    if inputs.web:
        yield [Step("researcher", Action("search", _search_web))]
    yield [Step("researcher", Action("research", _research))]


async def _search_web(context: TurnContext) -> Turn:
    """Fetch pages in a turn of their own, so that a resumed run reads the same ones."""
    from engine.evidence.web import search_web

    settings, inputs = context.settings, context.inputs
    assert settings and settings.searxng_url
    queries = await _queries(context, web=True) or [inputs.brief.text]
    where = {"searxng_url": settings.searxng_url, "lang": inputs.brief.lang}
    found = await abandonable(partial(search_web, queries, allowed_hosts=settings.allowed_hosts, **where))
    known = {source.name for source in inputs.sources}
    pages = [page for page in found.sources if page.name not in known]
    for page in pages:
        context.library.add(page)
    return Turn(sources=pages, warnings=found.warnings)


async def _research(context: TurnContext) -> Turn:
    library, subject = context.library, context.subject
    budget, angles = context.budget(_READING_SHARE), subject.angles()
    if library.tokens <= budget:
        readings = [(angle, library.passages()) for angle in angles]
    else:
        queries = [*subject.topics(), *await _queries(context, web=False)]
        found = library.select(queries, min(budget * _READINGS_WHEN_SEARCHING, _MOST_SEARCHED_TOKENS))
        readings = [("; ".join(angles), window) for window in windows(found, budget, show_fact)]
    shared = len({passages[0].id for _, passages in readings if passages}) > 1
    replies = await together(
        _read(context, number, *each, shared=shared) for number, each in enumerate(readings)
    )

    answered = [reply for reply in replies if reply is not None]
    least_context = min(context.caller.profile(role).context_tokens for role in subject.speakers)
    room = int(least_context * FACTS_SHARE)
    facts = [library[fact_id] for fact_id in _by_turns([reply.facts for reply in answered])]
    warnings = []
    if len(answered) < len(replies):
        facts += library.select(subject.topics(), room)
        warnings.append(
            context.gettext(
                "The researcher gave no usable reply, so a keyword search chose facts for the record."
            )
        )
    if len(brief_shown(library, context.state, least_context)) < len(library.passages(BRIEF_SOURCE)):
        warnings.append(
            context.gettext(
                "The brief is too long to show whole: the debate saw its start, its end and what the "
                "researcher picked. Give long background with -s."
            )
        )
    return Turn(
        facts=in_source_order(fitting(facts, room, show_fact)),
        read=list(dict.fromkeys(fact.id for _, passages in readings for fact in passages)),
        entries=[
            Missing(missing=_by_turns([reply.missing for reply in answered])),
            Background(background=_by_turns([reply.background for reply in answered])),
        ],
        warnings=warnings,
    )


def _by_turns(lists: list[list[str]]) -> list[str]:
    """Merge ranked lists, every list's first before any list's second."""
    ranked = sorted(((rank, item) for items in lists for rank, item in enumerate(items)), key=lambda x: x[0])
    return list(dict.fromkeys(item for _, item in ranked))


async def _queries(context: TurnContext, *, web: bool) -> list[str]:
    prompt = _opening(context)
    if not web:
        prompt.passages("sample", context.library.select(context.subject.topics(), 600))
    form = Form(Queries, queries=Count(1, 4 if web else 10))
    reply = await context.ask(
        Task("queries", prompt, form, 400, {"web": web, "angles": context.subject.angles()})
    )
    return reply.queries if reply else []


def _opening(context: TurnContext) -> PromptContext:
    prompt = context.prompt().add("options", "\n".join(context.inputs.brief.options))
    if context.inputs.documents:
        lines = list(context.subject.targets(context.state).values())
        prompt.elements(context.subject.overview(lines, context.budget(0.2)))
    return prompt


async def _read(
    context: TurnContext, number: int, angle: str, passages: Sequence[Fact], *, shared: bool
) -> Selection | None:
    """A reader who shares the passages with others cannot tell what is missing, and is not asked."""
    prompt = _opening(context)
    prompt.passages("passages", [fact for fact in passages if fact.id not in prompt.citable])
    unsourced = all(
        source.name == BRIEF_SOURCE for source in [*context.inputs.sources, *context.state.sources]
    )
    may_recall = unsourced and context.subject.takes_background
    form = Form(Selection, missing=only_if(not shared), background=only_if(may_recall))
    variables = {"angle": angle, "may_recall": may_recall, "shared": shared}
    return await context.ask(
        Task("research", prompt, form, 1200, variables, about=[str(number), *prompt.citable])
    )
