"""The transport to a user's own AutoGen agent, which takes a role's seat with its own model and tools.

The agent stays out of the group chat, where it would see the chat's markers and could hang the team. It is
reset for each request, and sees what a model would.
"""

import asyncio
from collections.abc import Sequence

import openai
from autogen_agentchat.base import ChatAgent, Response
from autogen_agentchat.messages import (
    BaseAgentEvent,
    BaseChatMessage,
    StructuredMessage,
    TextMessage,
    ToolCallExecutionEvent,
    ToolCallRequestEvent,
    ToolCallSummaryMessage,
)
from autogen_core import CancellationToken
from pydantic import ValidationError

from engine.errors import InputError
from engine.models.dialect import with_schema, without_system_role
from engine.models.request import Messages, Request
from engine.models.responses import CallFailure, Completion, Trouble, brief_cause, read_failure
from engine.models.routes import Route
from engine.models.transport import Exchange
from engine.safe import one_line

_MOST_TURNS = 5
_SECONDS_TO_STOP = 1
_GO_ON = "Go on with the task, and end with the JSON object."

Said = list[BaseAgentEvent | BaseChatMessage]


def name_of(agent: object, role: str) -> str:
    if not isinstance(agent, ChatAgent):
        raise InputError(
            f"The {role}'s seat needs an AutoGen agent, such as an AssistantAgent, "
            f"not a {type(agent).__name__}."
        )
    return agent.name


class Seat:
    def __init__(self, route: Route, agent: ChatAgent) -> None:
        self._route = route
        self._agent = agent

    def worded(self, request: Request, messages: Messages) -> Messages:
        """The agent has a system message of its own, and no way to be given a reply format."""
        return without_system_role(with_schema(request, messages))

    async def send(self, request: Request, messages: Messages, max_tokens: int) -> Exchange:
        """`max_tokens` cannot be passed on: the agent's own client limits its replies."""
        sent, said = self.worded(request, messages), Said()
        # The run's token, if cancelled during a tool call, would leave a stock agent waiting for ever.
        token = CancellationToken()
        work = asyncio.create_task(self._converse(sent, said, token))
        try:
            in_time, _ = await asyncio.wait([work], timeout=self._route.timeout)
        finally:
            if not work.done():
                work.cancel()
                token.cancel()
                await asyncio.wait([work], timeout=_SECONDS_TO_STOP)
        if not in_time:
            cause = f"no whole reply in {self._route.timeout:g} s{_after_tools(said)}"
            raise CallFailure(Trouble.TIMEOUT, cause)
        if work.cancelled():
            # Passed on, it would look like an interrupt, and hang a team that nobody has stopped.
            raise CallFailure(Trouble.REFUSED, f"the agent cancelled itself{_after_tools(said)}")
        if error := work.exception():
            failure = self._failure(error)
            failure.args = (f"{failure}{_after_tools(said)}",)
            raise failure
        return Exchange([*sent, *_tool_use(said)], _completion(work.result(), said))

    def remedy(self, failure: CallFailure) -> str:
        if failure.trouble is Trouble.TIMEOUT:
            return "Raise --timeout."
        return "Check the agent's own model client and tools."

    async def close(self) -> None:
        """The agent is the user's to close."""

    async def _converse(self, messages: Messages, said: Said, token: CancellationToken) -> str:
        await self._agent.on_reset(token)
        news = [TextMessage(source=message["role"], content=message["content"]) for message in messages]
        for _ in range(_MOST_TURNS):
            try:
                reply = await self._turn(news, said, token)
            except ValidationError as error:
                # An agent with `output_content_type` raises on a reply that does not fit it.
                text = error.errors()[0]["input"]
                return text if isinstance(text, str) else ""
            if isinstance(reply, StructuredMessage):
                return str(reply.content.model_dump_json())
            # Without `reflect_on_tool_use`, a turn ends with a tool's output, which is no answer.
            if not isinstance(reply, ToolCallSummaryMessage):
                return reply.to_text()
            news = [TextMessage(source="user", content=_GO_ON)]
        return ""

    async def _turn(
        self, news: Sequence[TextMessage], said: Said, token: CancellationToken
    ) -> BaseChatMessage:
        reply, yielded = None, set()
        async for event in self._agent.on_messages_stream(news, token):
            if isinstance(event, Response):
                reply = event.chat_message
                said += [*(inner for inner in event.inner_messages or () if inner.id not in yielded), reply]
            else:
                said.append(event)
                yielded.add(event.id)
        if reply is None:
            raise RuntimeError("its stream ended without a Response")
        return reply

    def _failure(self, error: BaseException) -> CallFailure:
        if isinstance(error, openai.APIStatusError):
            status, response = error.status_code, error.response
            failure = read_failure(status, response.headers, response.text, self._route.endpoint, [])
            if failure.trouble is Trouble.KEY:
                # The server's words may quote the agent's key, which Moot does not know and so cannot mask.
                return CallFailure(Trouble.KEY, f"HTTP {status}: its key was refused")
            return failure
        passing = isinstance(error, openai.APIConnectionError | ConnectionError | TimeoutError)
        cause = brief_cause(f"{type(error).__name__}: {error}")
        return CallFailure(Trouble.SERVER if passing else Trouble.REFUSED, cause)


def _tool_use(said: Said) -> Messages:
    lines = []
    for event in said:
        if isinstance(event, ToolCallRequestEvent):
            lines += [("tool_call", f"{call.name}({call.arguments})") for call in event.content]
        elif isinstance(event, ToolCallExecutionEvent):
            lines += [
                ("tool", f"{result.name}{' failed' if result.is_error else ''}: {result.content}")
                for result in event.content
            ]
    return [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in lines]


def _after_tools(said: Said) -> str:
    """A failed try leaves no call on record, but its tools may have changed something."""
    names = [call.name for event in said if isinstance(event, ToolCallRequestEvent) for call in event.content]
    return f" (after calling {one_line(', '.join(names))})" if names else ""


def _completion(text: str, said: Said) -> Completion:
    usages = [event.models_usage for event in said if event.models_usage]
    # AutoGen writes 0 for a count that the server did not give.
    counted = bool(usages) and all(usage.prompt_tokens for usage in usages)
    return Completion(
        text=text.encode(errors="ignore").decode(),
        finish_reason="stop",
        prompt_tokens=sum(usage.prompt_tokens for usage in usages) if counted else None,
        completion_tokens=sum(usage.completion_tokens for usage in usages) if counted else None,
    )
