"""One HTTP exchange through AutoGen's OpenAI client."""

import asyncio
import ssl
import warnings
from contextvars import ContextVar
from functools import cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from autogen_core.models import AssistantMessage, LLMMessage, ModelInfo, SystemMessage, UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient

from engine.models.dialect import Messages
from engine.models.request import Json
from engine.models.responses import CallFailure, Completion, Trouble, read_response
from engine.models.routes import Route

_CONNECT_SECONDS = 4
# An HTTP pool scans all its connections for each request, so hundreds of calls are spread over small pools.
_CALLS_A_LANE = 16
_MODEL_INFO = ModelInfo(
    vision=False, function_calling=False, json_output=True, structured_output=True, family="unknown"
)
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}

_responses: ContextVar[list[httpx2.Response]] = ContextVar("responses")


class Client:
    """AutoGen drops cached-token counts, costs and error bodies, so the response is read off the wire."""

    def __init__(self, route: Route, base_url: str, key: str) -> None:
        # Both concern AutoGen's own view of the response, and the second would quote the reply.
        warnings.filterwarnings("ignore", "Resolved model mismatch|Pydantic serializer warnings")
        self._route = route
        self._key = key
        self._base_url = base_url
        self._lanes: list[OpenAIChatCompletionClient] = []
        self._free_places: list[OpenAIChatCompletionClient] = []

    async def complete(self, messages: Messages, arguments: Json) -> Completion:
        """Raises CallFailure."""
        responses: list[httpx2.Response] = []
        _responses.set(responses)
        if not self._free_places:
            self._lanes.append(self._new_lane())
            self._free_places = self._lanes[-1:] * _CALLS_A_LANE
        lane = self._free_places.pop()
        try:
            # The SDK's timeout is for each read, which a server that drips bytes never trips.
            async with asyncio.timeout(self._route.timeout):
                await lane.create(list(map(_to_autogen, messages)), extra_create_args=arguments)
        except TimeoutError:
            raise CallFailure(Trouble.TIMEOUT, f"no whole reply in {self._route.timeout:g} s") from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise self._broken(error.__cause__ if isinstance(error, openai.APIError) else error) from None
        except Exception:
            # AutoGen fails in many ways on a body that it did not expect. The body itself says more.
            if not responses:
                raise
        finally:
            self._free_places.append(lane)
        response = responses[-1]
        endpoint = self._route.endpoint
        return read_response(response.status_code, response.headers, response.text, endpoint, self._key)

    async def close(self) -> None:
        for lane in self._lanes:
            await lane.close()

    def _new_lane(self) -> OpenAIChatCompletionClient:
        url = urlsplit(self._base_url)
        local = _is_loopback(url.hostname or "")
        http = httpx2.AsyncClient(
            # Loading the certificates takes a tenth of a second, and plain HTTP on this machine needs none.
            verify=False if local and url.scheme == "http" else _tls(),
            # A proxy must not see what was meant to stay on this machine.
            trust_env=not local,
            event_hooks={"request": [self._sign], "response": [_keep]},
        )
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        sdk_options: dict[str, Any] = {"http_client": http, "timeout": timeout}
        return OpenAIChatCompletionClient(
            model=self._route.model,
            base_url=self._base_url,
            api_key="set-by-the-request-hook",
            model_info=_MODEL_INFO,
            max_retries=0,
            include_name_in_message=False,
            **sdk_options,
        )

    async def _sign(self, request: httpx2.Request) -> None:
        """Send this route's key, and nothing that the SDK took from `OPENAI_*` variables to other hosts."""
        if request.url.host != "api.openai.com":
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _broken(self, error: BaseException | None) -> CallFailure:
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            detail = " ".join(str(error).split()) or "no answer"
            return CallFailure(Trouble.UNREACHABLE, f"cannot connect to {self._base_url} ({detail})")
        return CallFailure(Trouble.SERVER, "the connection dropped before the reply was whole")


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


async def _keep(response: httpx2.Response) -> None:
    await response.aread()
    _responses.get().append(response)


def _to_autogen(message: dict[str, str]) -> LLMMessage:
    if message["role"] == "system":
        return SystemMessage(content=message["content"])
    if message["role"] == "assistant":
        return AssistantMessage(content=message["content"], source="assistant")
    return UserMessage(content=message["content"], source="user")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
