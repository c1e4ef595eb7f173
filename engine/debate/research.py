"""The researcher's turns: find passages, and put those that matter on the record."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from pydantic import Field

from engine.debate.allowance import ReadingAllowance
from engine.debate.context import Action, Stage, Step, Task, TurnContext, together
from engine.debate.lookup_service import Asker
from engine.debate.lookups import ALL_TOOLS, QueryTable
from engine.debate.prompt import PromptContext, brief_shown, fitting, show_after, show_fact, windows
from engine.debate.replies import Count, Form, Reply, only_if
from engine.evidence.tokens import estimate_tokens
from engine.records.entries import Background, Missing
from engine.records.evidence import BRIEF_SOURCE, Fact, in_source_order
from engine.records.inputs import Inputs
from engine.records.transcript import Turn
from engine.threads import abandonable

_MOST_UNPICKED_TOKENS = 8000
_MOST_OUTLINE_TOKENS = 30_000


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
    library, subject, angles = context.library, context.subject, context.subject.angles()
    searching = False
    if library.whole_tokens <= context.reading.whole:
        readings = [(angle, list[Fact]()) for angle in angles]
    else:
        passages, searching = await _to_read(context)
        room = min(context.reading.at_once, context.budget(0.8) - estimate_tokens(str(_opening(context))))
        runs = windows(pairwise([None, *passages]), max(room, context.reading.record), show_after)
        readings = [("; ".join(angles), [fact for _, fact in run if fact]) for run in runs or [[]]]
    shared = sum(bool(passages) for _, passages in readings) > 1
    replies = await together(
        _read(context, number, *each, shared=shared, searching=searching)
        for number, each in enumerate(readings)
    )

    answered = [reply for reply in replies if reply is not None]
    least_context = min(context.caller.profile(role).context_tokens for role in subject.speakers)
    least = ReadingAllowance(least_context, context.allowance)
    facts = [library[fact_id] for fact_id in _by_turns([reply.facts for reply in answered])]
    is_unseen = library.whole_tokens > least.whole and all(fact.source == BRIEF_SOURCE for fact in facts)
    warnings = []
    if len(answered) < len(replies) or is_unseen:
        facts += library.select(subject.topics(), min(least.record, _MOST_UNPICKED_TOKENS))
        warnings.append(
            context.gettext(
                "The researcher gave no usable reply, so a keyword search chose facts for the record."
            )
        )
    unbounded = ReadingAllowance(context.reading.context_tokens)
    if context.reading.whole < library.whole_tokens <= unbounded.whole or (
        searching and library.whole_tokens <= unbounded.in_turns
    ):
        warnings.append(
            context.gettext("To stay within the budget, roles were shown less of the sources than would fit.")
        )
    if len(brief_shown(library, context.state, least_context)) < len(library.passages(BRIEF_SOURCE)):
        warnings.append(
            context.gettext(
                "The brief is too long to show whole: the debate saw its start, its end and what the "
                "researcher picked. Give long background with -s."
            )
        )
    return Turn(
        facts=in_source_order(fitting(facts, least.record, show_fact)),
        entries=[
            Missing(missing=_by_turns([reply.missing for reply in answered])),
            Background(background=_by_turns([reply.background for reply in answered])),
        ],
        warnings=warnings,
    )


async def _to_read(context: TurnContext) -> tuple[list[Fact], bool]:
    """The passages, and whether a search chose them. Sources that were given just now are read whole."""
    library, reading, new = context.library, context.reading, context.inputs.new_sources
    if library.whole_tokens <= reading.in_turns:
        return library.passages(), False
    assert context.lookup_service
    # The researcher's queries go first: where terms must be dropped, those of a long brief matter least.
    queries = [*await _queries(context, web=False), *context.subject.topics()]
    asker = Asker(context.step.speaker, "research", context.step.key)
    found = await context.lookup_service.search(asker, queries, reading.searched, fill=True)
    return in_source_order([*found, *(fact for name in new for fact in library.passages(name))]), True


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
        Task("queries", prompt, form, 800, {"web": web, "angles": context.subject.angles()}, tools=())
    )
    return reply.queries if reply else []


def _opening(context: TurnContext) -> PromptContext:
    prompt = context.prompt().add("options", "\n".join(context.inputs.brief.options))
    if context.inputs.documents:
        lines = list(context.subject.targets(context.state).values())
        prompt.elements(context.subject.overview(lines, min(context.budget(0.2), _MOST_OUTLINE_TOKENS)))
    return prompt


async def _read(
    context: TurnContext, number: int, angle: str, passages: Sequence[Fact], *, shared: bool, searching: bool
) -> Selection | None:
    """A reader who shares the passages with others cannot tell what is missing, and is not asked."""
    prompt = _opening(context)
    prompt.passages("passages", passages)
    unsourced = all(
        source.name == BRIEF_SOURCE for source in [*context.inputs.sources, *context.state.sources]
    )
    may_recall = unsourced and context.subject.takes_background
    form = Form(Selection, missing=only_if(not shared), background=only_if(may_recall))
    variables = {"angle": angle, "may_recall": may_recall, "shared": shared}
    about = [str(number), *sorted(prompt.citable, key=lambda fact_id: int(fact_id[1:]))]
    tools = ALL_TOOLS if searching else [QueryTable]
    return await context.ask(Task("research", prompt, form, 4000, variables, about, tools=tools))
