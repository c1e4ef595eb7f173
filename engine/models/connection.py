"""The transport to an OpenAI-compatible server, through AutoGen's client."""

import asyncio
import warnings
from typing import Any

import httpx2
import openai
from autogen_core.models import AssistantMessage, LLMMessage, ModelInfo, SystemMessage, UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient

from engine.language import translatable
from engine.models.dialect import Dialect
from engine.models.embedded.server import LocalServer
from engine.models.remedies import remedy_for
from engine.models.request import Json, Messages, Request
from engine.models.responses import DROPPED, CallFailure, Completion, Trouble, read_response
from engine.models.routes import Route
from engine.models.transport import Exchange
from engine.models.wire import http_client, record_next_response

_CONNECT_SECONDS = 4
# An HTTP pool scans all its connections for each request, so hundreds of calls are spread over small pools.
_CALLS_A_CLIENT = 16
_MODEL_INFO = ModelInfo(
    vision=False, function_calling=False, json_output=True, structured_output=True, family="unknown"
)
_SHARED_CONTEXT = translatable(
    "Calls in flight overfilled the context that they share on {model}, so Moot sent one at a time. "
    "Lower --concurrency, or raise the server's context."
)


class Connection:
    def __init__(self, route: Route) -> None:
        # All concern AutoGen's own view of the response, and one would quote the reply.
        warnings.filterwarnings("ignore", "Resolved model mismatch|Pydantic serializer|No text content or")
        self._route = route
        self._dialect = Dialect.of(route)
        self._server = LocalServer(route.local, route.window_tokens) if route.local else None
        self._base_url = route.endpoint.base_url or ""
        self._key = self._server.key if self._server else route.key
        self._headers = {name: value.get_secret_value() for name, value in route.endpoint.headers.items()}
        self._clients: list[OpenAIChatCompletionClient] = []
        self._free_places: list[OpenAIChatCompletionClient] = []
        self._has_answered = self._one_at_a_time = False
        self._in_flight = self._begun = 0
        self._landed = asyncio.Event()

    def worded(self, request: Request, messages: Messages) -> Messages:
        return self._dialect.messages(request, messages)

    async def send(self, request: Request, messages: Messages, max_tokens: int) -> Exchange:
        if self._server and not (self._base_url and self._server.running):
            await self.close()
            self._base_url = await self._server.start()
        while self._one_at_a_time and self._in_flight:
            self._landed.clear()
            await self._landed.wait()
        dialect, sent = self._dialect, self.worded(request, messages)
        self._in_flight += 1
        self._begun += 1
        number, began_alone = self._begun, self._in_flight == 1
        try:
            completion = await self._complete(sent, dialect.arguments(request, sent, max_tokens))
        except CallFailure as failure:
            overlapped = not began_alone or self._begun > number
            if failure.trouble is Trouble.CONTEXT and failure.status >= 500 and overlapped:
                # llama.cpp's slots share one context, and fail together when it is full.
                self._one_at_a_time = failure.adapted = True
                failure.warning = _SHARED_CONTEXT
            elif humbler := dialect.yielding_to(failure, request, sent, max_tokens):
                failure.adapted = True
                # Calls that were refused together take one step down, not one each.
                if self._dialect is dialect:
                    self._dialect = humbler
            raise
        finally:
            self._in_flight -= 1
            self._landed.set()
        self._has_answered = True
        return Exchange(sent, completion)

    def remedy(self, failure: CallFailure) -> str:
        return remedy_for(failure, self._route)

    async def close(self) -> None:
        clients, self._clients, self._free_places = self._clients, [], []
        if self._server:
            self._base_url = ""
            await self._server.stop()
        for client in clients:
            await client.close()

    async def _complete(self, messages: Messages, arguments: Json) -> Completion:
        route, clock = self._route, asyncio.get_running_loop().time
        if not self._free_places:
            self._clients.append(self._new_client())
            self._free_places = self._clients[-1:] * _CALLS_A_CLIENT
        client = self._free_places.pop()
        # The SDK's timeout is for each read, which a server that drips bytes never trips.
        silence, whole = asyncio.timeout(route.timeout), asyncio.timeout(route.stream_timeout)

        def on_event() -> None:
            if not silence.expired():
                silence.reschedule(clock() + route.timeout)

        recording = record_next_response(on_event)
        prompt = list(map(_to_autogen, messages))
        try:
            async with whole, silence:
                if "stream_options" in arguments:
                    async for _ in client.create_stream(prompt, extra_create_args=arguments):
                        pass
                else:
                    await client.create(prompt, extra_create_args=arguments)
        except TimeoutError:
            seconds = route.stream_timeout if whole.expired() else route.timeout
            raise CallFailure(Trouble.TIMEOUT, f"no whole reply in {seconds:g} s") from None
        except Exception as error:
            # The recording has taken the body from AutoGen, so only an error before its end means anything.
            if recording.response is None:
                raise self._broken(error) from None
        finally:
            self._free_places.append(client)
        assert recording.response is not None
        status, headers = recording.response.status_code, recording.response.headers
        secrets = [self._key, *self._headers.values()]
        return read_response(status, headers, "".join(recording.parts), route.endpoint, secrets)

    def _new_client(self) -> OpenAIChatCompletionClient:
        signature = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        sdk_options: dict[str, Any] = {
            "http_client": http_client(self._base_url, signature | self._headers),
            "timeout": httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        }
        return OpenAIChatCompletionClient(
            model=self._route.model,
            base_url=self._base_url,
            api_key="set-by-the-request-hook",
            model_info=_MODEL_INFO,
            max_retries=0,
            include_name_in_message=False,
            **sdk_options,
        )

    def _broken(self, error: Exception) -> Exception:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
        # A SOCKS proxy that talks nonsense fails in httpx's own dependency, whose error is not wrapped.
        in_proxy = type(cause).__module__.startswith("socksio")
        if in_proxy or isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            detail = " ".join(str(cause).split()) or "no answer"
            if in_proxy or isinstance(cause, httpx2.ProxyError):
                detail = f"the proxy failed: {detail}"
            trouble = Trouble.GONE if self._has_answered else Trouble.UNREACHABLE
            return CallFailure(trouble, f"cannot connect to {self._base_url} ({detail})")
        if isinstance(error, openai.APIConnectionError | httpx2.HTTPError | OSError):
            return CallFailure(Trouble.SERVER, DROPPED)
        return error


def _to_autogen(message: dict[str, str]) -> LLMMessage:
    if message["role"] == "system":
        return SystemMessage(content=message["content"])
    if message["role"] == "assistant":
        return AssistantMessage(content=message["content"], source="assistant")
    return UserMessage(content=message["content"], source="user")
