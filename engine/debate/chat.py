"""The AutoGen group chat in which every kind of job is held."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import BaseChatMessage, StructuredMessage, TextMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core import CancellationToken

from engine.debate.desk import Desk
from engine.debate.kind import Action, Step
from engine.debate.selector import Floor, floor
from engine.models.request import Journal
from engine.records.base import PERSON
from engine.records.events import Event, Spoke
from engine.records.evidence import Fact
from engine.records.transcript import Turn, cited_in, fold

# A backstop only: the selector ends the longest debate in fewer than half as many turns.
_MOST_TURNS = 100

# AutoGen formats every message for its own loggers, which costs more than the rest of a turn.
logging.getLogger("autogen_core").setLevel(logging.CRITICAL)


@dataclass
class Debate:
    desk: Desk
    journal: Journal
    turns: list[Turn]
    action_for: Callable[[Step], Action]
    on_stage: Callable[[list[str], str, int], None]
    interactive: bool = False
    _work: dict[Step, asyncio.Future[Turn]] = field(default_factory=dict)
    _failure: BaseException | None = None
    _floor: Floor = field(init=False)

    async def hold(self) -> None:
        """Run the chat from wherever the transcript stands to its end. Cancel the task to stop it."""
        self._advance()
        if not self._floor.waiting:
            return
        # A group chat needs two members, also when one agent works alone.
        names = dict.fromkeys([*self.desk.kind.speakers, PERSON])
        team = SelectorGroupChat(
            [_Speaker(name, self) for name in names],
            model_client=None,  # type: ignore[arg-type]  # never used: the selector always names a speaker
            selector_func=lambda _: self._floor.waiting[0].speaker,
            termination_condition=FunctionalTermination(lambda _: self._is_over()),
            max_turns=_MOST_TURNS,
        )
        chat = asyncio.ensure_future(team.run(task=self.desk.inputs.brief.text))
        try:
            # Cancelling `run` itself would let the remaining turns go on.
            await asyncio.shield(chat)
        except asyncio.CancelledError as interruption:
            self._failure = interruption
            for work in self._work.values():
                work.cancel()
            await chat
        finally:
            await asyncio.gather(*self._work.values(), return_exceptions=True)
        if self._failure:
            raise self._failure

    async def speak(self) -> Turn | None:
        """Take the next turn, and put it on disk before anybody builds on it."""
        try:
            if self._failure is None:
                return self._commit(await self._prepared())
        except (Exception, asyncio.CancelledError) as error:
            # AutoGen would flatten an error into text, or hang on a cancellation.
            self._failure = self._failure or error
        return None

    def _is_over(self) -> bool:
        return self._failure is not None or not self._floor.waiting

    def _advance(self) -> None:
        self._floor = floor(self.desk.kind, self.turns, interactive=self.interactive)

    def _prepared(self) -> asyncio.Future[Turn]:
        steps = self._floor.waiting
        if steps[0] not in self._work:
            self.on_stage([step.speaker for step in steps], steps[0].action, steps[0].round)
            self._work = {
                step: asyncio.ensure_future(self.action_for(step)(self.desk, self._floor.state, step))
                for step in steps
            }
        return self._work[steps[0]]

    def _commit(self, turn: Turn) -> Turn:
        step = self._floor.waiting[0]
        turn.speaker, turn.action, turn.round = step.speaker, step.action, step.round
        turn.stage, turn.stop_reason = self._floor.number, turn.stop_reason or step.stop_reason
        turn.facts += self._newly_cited(turn)
        self.turns.append(turn)
        self._advance()
        receiver = self._floor.waiting[0].speaker if self._floor.waiting else PERSON
        self.journal.record(Event(sender=step.speaker, receiver=receiver, content=Spoke(turn=turn)))
        return turn

    def _newly_cited(self, turn: Turn) -> list[Fact]:
        """Whatever a turn cites goes on the record, in the words of its source."""
        known = {*fold(self.turns).facts, *(fact.id for fact in turn.facts)}
        cited = cited_in(turn.model_dump(include={"elements", "objections", "moves", "entries"}))
        library = self.desk.library
        return [library[fact_id] for fact_id in cited if fact_id not in known and fact_id in library]


class _Speaker(BaseChatAgent):
    def __init__(self, name: str, debate: Debate) -> None:
        super().__init__(name, f"The {name} of the debate.")
        self._debate = debate

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (StructuredMessage[Turn], TextMessage)

    async def on_messages(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> Response:
        turn = await self._debate.speak()
        if turn is None:
            return Response(chat_message=TextMessage(source=self.name, content="Could not speak."))
        return Response(chat_message=StructuredMessage[Turn](source=self.name, content=turn))

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """A speaker keeps nothing of its own: the transcript is its memory."""
