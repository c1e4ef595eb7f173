"""The options of a decision: as the user typed them, or as the writer lists them."""

from collections.abc import Mapping

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import Form, Reply
from engine.debate.subject import Ids
from engine.kinds.decision.entries import Options
from engine.records.transcript import Turn


class OptionList(Reply):
    options: list[str] = Field(min_length=2, max_length=5)


def options_by_id(context: TurnContext) -> dict[str, str]:
    """The options as typed or as listed by the writer. One that the parent run had keeps its id."""
    state = context.state
    ids, known = Ids(state), {option.content["option"]: option.id for option in state.of_type("option")}
    options = context.inputs.brief.options or state.required(Options).options
    return {known.get(option) or ids.next("OPT"): option for option in options}


def show_options(options: Mapping[str, str]) -> str:
    return "\n".join(f"[{option_id}] {option}" for option_id, option in options.items())


def _distinct_options(reply: OptionList) -> list[str]:
    options = [option.casefold() for option in reply.options]
    twins = [option for index, option in enumerate(options) if option in options[:index]]
    return [f"The option '{option}' is listed twice." for option in twins]


async def _list_options(context: TurnContext) -> Turn:
    task = Task("options", context.prompt(), Form(OptionList), max_tokens=400, gate=_distinct_options)
    return Turn(entries=[Options(options=(await context.ask_or_fail(task)).options)])


LIST_OPTIONS = Action("options", _list_options)
