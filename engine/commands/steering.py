"""`--interactive`: a person's turn after each round."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import Any

import click

from engine.debate.context import Step, TurnContext
from engine.debate.person import PersonsTurn
from engine.errors import InputError
from engine.records.base import SEVERITIES
from engine.records.transcript import State, Turn
from engine.render.live import LiveView
from engine.safe import strip_controls

_MENU = "[g]o on, [f]act, [o]bjection, [r]ule, [m]end, [v]iew, [s]top"


def steering(view: LiveView) -> Callable[[TurnContext, State, Step], Awaitable[Turn]]:
    async def steer(context: TurnContext, state: State, step: Step) -> Turn:
        person = PersonsTurn(context)
        # The event loop's own Ctrl-C handler would wait until the prompt had been answered.
        loop_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with view.paused():
                _converse(person)
        except (click.Abort, KeyboardInterrupt):
            # The run stops, but what the person has said so far goes on the record first.
            asyncio.get_running_loop().call_soon(signal.raise_signal, signal.SIGINT)
        finally:
            signal.signal(signal.SIGINT, loop_handler)
        return person.turn

    return steer


def _say(text: str) -> None:
    click.echo(strip_controls(text), err=True)


def _ask(question: str, **options: Any) -> Any:
    return click.prompt(question, err=True, **options)


def _converse(person: PersonsTurn) -> None:
    _say(f"\nRound {person.round} is over.")
    for objection in person.state.open_objections():
        _say(f"  {objection.id} open, {objection.severity}, on {objection.target}: {objection.problem}")
    for element in person.state.elements.values():
        if element.flagged:
            _say(f"  {element.id} flagged: {element.flagged}")
    deeds: dict[str, Callable[[PersonsTurn], None]] = {
        "f": _fact, "o": _objection, "r": _rule, "m": _mend, "v": _view,
    }  # fmt: skip
    keys = click.Choice(["g", *deeds, "s"], case_sensitive=False)
    while (key := _ask(_MENU, default="g", type=keys, show_choices=False)) in deeds:
        try:
            deeds[key](person)
        except InputError as error:
            _say(str(error))
    if key == "s":
        person.stop()


def _fact(person: PersonsTurn) -> None:
    _say(f"On the record as {', '.join(person.add_fact(_ask('The fact')))}.")


def _objection(person: PersonsTurn) -> None:
    target = person.target(_ask("Against which id"))
    problem, suggestion = _ask("The problem"), _ask("The fix")
    severity = _ask("Severity", type=click.Choice(SEVERITIES), default="major")
    cuts = click.confirm("Is the fix to remove or shorten something?", err=True)
    _say(f"Raised as {person.object_to(target, problem, suggestion, severity, allows_cut=cuts)}.")


def _rule(person: PersonsTurn) -> None:
    objection = person.objection(_ask("Which objection"))
    outcome = _ask("Outcome", type=click.Choice(["overruled", "accepted_risk", "upheld"]))
    person.rule(objection, outcome, _ask("The reason"))


def _mend(person: PersonsTurn) -> None:
    element = person.target(_ask("Which id"))
    person.mend(element, {name: _ask(name, default=text) for name, text in person.mendable(element).items()})


def _view(person: PersonsTurn) -> None:
    for element in person.context.subject.targets(person.state).values():
        _say(f"{element.id}  " + element.text().replace("\n", "\n    "))
