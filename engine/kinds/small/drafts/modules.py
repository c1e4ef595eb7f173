"""The architect's turn: the needs that requirements will be written from, grouped into modules."""

from dataclasses import asdict, dataclass

from engine.debate.desk import Desk
from engine.debate.kind import Step, must_labels
from engine.debate.schema import Reply, many, record
from engine.kinds.prd.outline import modules_turn
from engine.kinds.small.asking import SENTENCE
from engine.kinds.small.drafts.notes import idea_of, notes_of
from engine.kinds.small.drafts.prose import (
    NAME,
    distinct,
    invents_figures,
    is_name,
    opening,
    repeats,
    share,
    written,
)
from engine.records.base import Priority
from engine.records.transcript import State, Turn

_MOST_NOTED_NEEDS = 8
_ENOUGH_NEEDS = 4
_MOST_MODULES = 3
_PRIORITY: dict[str, Priority] = {"rule": "P0", "wish": "P1", "pain": "P2"}


@dataclass(frozen=True)
class Need:
    """What one requirement is written from."""

    text: str
    priority: Priority
    facts: list[str]
    covers: list[str]
    """The label of the must-have that it is."""


async def _needs(desk: Desk, state: State, role: str) -> tuple[list[Need], int]:
    """The must-haves, the idea and the notes that ask for something; and how many notes were left out."""
    idea = idea_of(desk)
    musts = [Need(must, "P0", [], [label]) for label, must in must_labels(desk.inputs.brief.must).items()]
    noted = [
        Need(n.text, _PRIORITY[n.use], n.facts, []) for n in notes_of(desk, state, "rule", "wish", "pain")
    ]
    noted.sort(key=lambda need: need.priority)
    given = [*musts, *noted[:_MOST_NOTED_NEEDS]]
    reply = await written(
        desk,
        role,
        "abilities",
        record(needs=many(SENTENCE, least=2, most=3)),
        lambda r: not invents_figures(r, idea.text),
        idea=idea.text,
    )
    excluded = [element.text() for element in state.of_type("non_goal")]
    offered = [
        text
        for text in distinct(reply["needs"] if reply else [])
        if not repeats(text, [*excluded, *(need.text for need in given)])
    ]
    core = [Need(text, "P0", idea.facts, []) for text in offered if share(text, idea.text) >= 0.7]
    own = [Need(text, "P2", [], []) for text in offered if 0 < share(text, idea.text) < 0.7]
    needs = [*(core or [Need(idea.text, "P0", idea.facts, [])]), *given]
    return needs + own[: max(0, _ENOUGH_NEEDS - len(needs))], max(0, len(noted) - _MOST_NOTED_NEEDS)


async def architect(desk: Desk, state: State, step: Step) -> Turn:
    role, title = step.speaker, state.notes["title"]
    needs, left_out = await _needs(desk, state, role)
    names = [title] if state.notes["size"] == "change" else await _module_names(desk, role, needs) or [title]
    areas: dict[str, dict[str, Need]] = {}
    for need in needs:
        name = await feature_for(desk, role, need, [name for features in areas.values() for name in features])
        areas.setdefault(_home(need, names, areas), {})[name] = need
    modules = [await _module(desk, role, name, features) for name, features in areas.items()]
    homes = {
        label: f"M{number}"
        for number, features in enumerate(areas.values(), 1)
        for need in features.values()
        for label in need.covers
    }
    turn = modules_turn(desk, state, {"modules": modules, "must_haves": homes})
    turn.notes["needs"] = {
        name: asdict(need) for features in areas.values() for name, need in features.items()
    }
    if left_out:
        turn.warnings.append(
            desk.say(
                f"{left_out} more notes ask for something, but a small model writes no more requirements.",
                f"小模型写得较少：另有 {left_out} 条资料提出了要求，但未写成需求。",
            )
        )
    return turn


async def _module_names(desk: Desk, role: str, needs: list[Need]) -> list[str]:
    texts = [need.text for need in needs[:_MOST_NOTED_NEEDS]]
    schema = record(modules=many(NAME, least=2, most=_MOST_MODULES if len(needs) > _ENOUGH_NEEDS else 2))
    reply = await written(desk, role, "modules", schema, needs=texts)
    return distinct(name.strip() for name in (reply["modules"] if reply else []) if is_name(name))


def _home(need: Need, names: list[str], areas: dict[str, dict[str, Need]]) -> str:
    """The module that the need names, or failing that the one which holds a need like it."""

    def kinship(name: str) -> tuple[float, float]:
        others = areas.get(name, {}).values()
        return share(name, need.text), max((share(need.text, other.text) for other in others), default=0)

    return max(names, key=kinship)


async def feature_for(desk: Desk, role: str, need: Need, taken: list[str]) -> str:
    def fit(reply: Reply) -> bool:
        name = reply["answer"].strip()
        is_new = name.casefold() not in map(str.casefold, taken)
        return is_new and is_name(name) and share(name, need.text) >= 0.5 and not invents_figures(name, "")

    reply = await written(desk, role, "feature", record(answer=NAME), fit, need=need.text)
    return reply["answer"].strip() if reply else need.text.rstrip(".")


async def _module(desk: Desk, role: str, name: str, features: dict[str, Need]) -> Reply:
    material = " ".join(["Handles", name, *features])
    reply = await written(
        desk,
        role,
        "responsibility",
        record(answer=opening("Handles ")),
        lambda r: share(r["answer"], material) >= 0.7 and not invents_figures(r, material),
        module=name,
        features=list(features),
    )
    return {
        "name": name,
        "responsibility": reply["answer"] if reply else "; ".join(features),
        "features": [{"name": feature, "priority": need.priority} for feature, need in features.items()],
    }
