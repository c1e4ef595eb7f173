"""The AutoGen group chat that holds every job. Its thread is the transcript, and there is no other state."""

import asyncio
import logging
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response, TerminationCondition
from autogen_agentchat.messages import (
    BaseAgentEvent,
    BaseChatMessage,
    StopMessage,
    StructuredMessage,
    TextMessage,
)
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core import CancellationToken
from pydantic import BaseModel

from engine.debate.context import Action, Step, TurnContext
from engine.debate.selector import Agenda, NextSteps, next_steps
from engine.models.request import Journal
from engine.records.base import PERSON
from engine.records.events import Event, Spoke
from engine.records.transcript import State, Turn, cited_in

Thread = Sequence[BaseAgentEvent | BaseChatMessage]

# A backstop only: the selector ends the longest debate in fewer than half as many messages.
_MOST_MESSAGES = 200

# AutoGen formats every message for its own loggers, which costs more than the rest of a turn.
logging.getLogger("autogen_core").setLevel(logging.CRITICAL)


class Began(BaseModel):
    """A speaker has started on a step. The steps of a stage all begin, and are then delivered in order."""

    step: str


class Failed(BaseModel):
    """A speaker could not speak. It keeps the error itself, which AutoGen would flatten into text."""


class Selector:
    """Pure functions of a thread."""

    def __init__(self, agenda: Agenda, steer: Action | None = None) -> None:
        self._agenda, self._steer = agenda, steer
        self._latest: tuple[list[Turn], NextSteps] | None = None

    def next_steps(self, thread: Thread) -> NextSteps:
        turns = [content for content in _contents(thread) if isinstance(content, Turn)]
        # The chat, its termination and the speaker all ask about the same turns.
        known = self._latest
        if not (known and len(known[0]) == len(turns) and all(map(operator.is_, known[0], turns))):
            known = self._latest = turns, next_steps(self._agenda, turns, self._steer)
        return known[1]

    def due(self, thread: Thread) -> Step:
        waiting = self.next_steps(thread).waiting
        begun = {content.step for content in _contents(thread) if isinstance(content, Began)}
        return next((step for step in waiting if step.key not in begun), waiting[0])

    def speaker(self, thread: Thread) -> str:
        return self.due(thread).speaker

    def is_over(self, thread: Thread) -> bool:
        failed = any(isinstance(content, Failed) for content in _contents(thread))
        return failed or not self.next_steps(thread).waiting


def _contents(thread: Thread) -> list[object]:
    return [message.content for message in thread if isinstance(message, StructuredMessage)]


class _Termination(TerminationCondition):
    """AutoGen shows a condition only the new messages, so it collects them."""

    def __init__(self, selector: Selector) -> None:
        self._selector = selector
        self._thread: list[BaseAgentEvent | BaseChatMessage] = []

    @property
    def terminated(self) -> bool:
        return bool(self._thread) and self._selector.is_over(self._thread)

    async def __call__(self, messages: Thread) -> StopMessage | None:
        self._thread += messages
        return StopMessage(source="selector", content="The debate is over.") if self.terminated else None

    async def reset(self) -> None:
        self._thread = []


@dataclass(frozen=True)
class Debate:
    agenda: Agenda
    context_for: Callable[[State, Step], TurnContext]
    journal: Journal
    on_stage: Callable[[list[str], str, int], None]
    steer: Action | None = None

    async def hold(self, history: Sequence[Turn]) -> None:
        """Run the chat from `history` to its end. Cancel the task to stop it."""
        selector = Selector(self.agenda, self.steer)
        opening: list[BaseChatMessage] = [TextMessage(source=PERSON, content=self.agenda.inputs.brief.text)]
        opening += [StructuredMessage[Turn](source=turn.speaker, content=turn) for turn in history]
        if selector.is_over(opening):
            return
        # A group chat needs two members, also when one agent works alone.
        speakers = [Speaker(name, self, selector) for name in dict.fromkeys([*self.agenda.speakers, PERSON])]
        team = SelectorGroupChat(
            list(speakers),
            model_client=None,  # type: ignore[arg-type]  # never used: the selector always names a speaker
            selector_func=selector.speaker,
            termination_condition=_Termination(selector),
            max_turns=_MOST_MESSAGES,
        )
        chat = asyncio.ensure_future(team.run(task=opening, output_task_messages=False))
        try:
            # Cancelling `run` itself would let the remaining turns go on.
            await asyncio.shield(chat)
        except asyncio.CancelledError as interruption:
            for speaker in speakers:
                speaker.interrupt(interruption)
            await chat
        finally:
            # What others had begun when one failed is paid for, so it is finished and kept in the trace.
            await asyncio.gather(
                *(work for s in speakers for work in s.work.values()), return_exceptions=True
            )
        if failure := next((speaker.failure for speaker in speakers if speaker.failure), None):
            raise failure


class Speaker(BaseChatAgent):
    """One role's seat. All that it knows of the debate is what it has been sent and has said."""

    def __init__(self, name: str, debate: Debate, selector: Selector) -> None:
        super().__init__(name, f"The {name} of the debate.")
        self._debate, self._selector = debate, selector
        self._thread: list[BaseChatMessage] = []
        self.work: dict[Step, asyncio.Future[Turn]] = {}
        self.failure: BaseException | None = None

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (StructuredMessage[Turn], StructuredMessage[Began], StructuredMessage[Failed])

    async def on_messages(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> Response:
        self._thread += messages
        said: BaseChatMessage = StructuredMessage[Failed](source=self.name, content=Failed())
        try:
            said = said if self.failure else await self._speak()
        except (Exception, asyncio.CancelledError) as error:
            # AutoGen hangs on a cancellation that it did not ask for.
            self.failure = self.failure or error
        self._thread.append(said)
        return Response(chat_message=said)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._thread, self.work, self.failure = [], {}, None

    def interrupt(self, interruption: asyncio.CancelledError) -> None:
        self.failure = interruption
        for work in self.work.values():
            work.cancel()

    async def _speak(self) -> BaseChatMessage:
        stage, step = self._selector.next_steps(self._thread), self._selector.due(self._thread)
        context = self._debate.context_for(stage.state, step)
        if step not in self.work:
            if step == stage.waiting[0]:
                self._debate.on_stage([s.speaker for s in stage.waiting], step.action.name, step.round)
            self.work[step] = asyncio.ensure_future(step.action.perform(context))
            if len(stage.waiting) > 1:
                return StructuredMessage[Began](source=self.name, content=Began(step=step.key))
        turn = _signed(await self.work[step], context, stage.stage, self._thread)
        said = StructuredMessage[Turn](source=self.name, content=turn)
        following = self._selector.next_steps([*self._thread, said]).waiting
        receiver = following[0].speaker if following else PERSON
        # A turn is on disk before anybody builds on it.
        self._debate.journal.record(Event(sender=self.name, receiver=receiver, content=Spoke(turn=turn)))
        return said


def _signed(turn: Turn, context: TurnContext, stage: int, thread: Thread) -> Turn:
    """The turn with its step. Whatever it cites goes on the record, in the words of its source."""
    step, library = context.step, context.library
    earlier = [content for content in _contents(thread) if isinstance(content, Turn)]
    known = {fact.id for each in [*earlier, turn] for fact in each.facts}
    cited = cited_in(turn.model_dump(include={"elements", "objections", "moves", "entries"}))
    facts = [library[fact_id] for fact_id in cited if fact_id not in known and fact_id in library]
    return turn.model_copy(
        update={
            "speaker": step.speaker, "action": step.action.name, "round": step.round, "repeat": step.repeat,
            "stage": stage, "stop_reason": turn.stop_reason or step.stop_reason, "facts": turn.facts + facts,
        }
    )  # fmt: skip
