"""A scripted OpenAI-compatible server on loopback.

    with Endpoint(delay=2) as endpoint:                       # or the `endpoint` fixture
        endpoint.on("reviewer", reply={"objections": []})     # laid over a reply that fits the schema
        endpoint.on("arbiter", "rule", lambda seen: {"choice": seen.choices("choice")[-1]})
        endpoint.on("writer", reply=http_error(500), times=2)

A reply is a dict, raw text, a `Wire`, or a function of the `Seen` request that gives one of these or None.
The latest rule that matches and does not give None wins. Without one, the schema is filled.
"""

import asyncio
import hashlib
import json
import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from engine.models.dialect import SCHEMA_NOTE
from tests.support.filler import fill


@dataclass
class Seen:
    """A request as the server saw it."""

    path: str
    headers: dict
    body: dict
    began: float = field(default_factory=time.monotonic)
    ended: float | None = None

    def __post_init__(self):
        self.messages = self.body["messages"]
        # An agent's tool calls, which may have no content, come after the message that shows the schema.
        parts = [(message.get("content") or "").partition(SCHEMA_NOTE) for message in self.messages]
        shown = next((schema for _, _, schema in reversed(parts) if schema), "")
        self.prompt = parts[-1][0]
        self.text = "\n\n".join(text for text, _, _ in parts)
        response_format = self.body.get("response_format", {"type": "prompt"})
        self.format = response_format["type"]
        named = response_format.get("json_schema", {})
        self.schema = named.get("schema") or json.loads(shown or "{}")
        # Scripts are about answers. One that wants lookups adds them to its reply.
        fields = dict(self.schema.get("properties", {}))
        offer = fields.pop("lookups", None)
        self.tools = (
            [form["properties"]["tool"]["enum"][0] for form in offer["items"]["anyOf"][1:]] if offer else []
        )
        if offer:
            self.schema = {**self.schema, "properties": fields}
        self.role, _, self.task = named.get("name", self.schema.get("title", "")).partition("__")
        self.max_tokens = self.body.get("max_tokens") or self.body.get("max_completion_tokens")
        self.digest = hashlib.sha256(f"{self.role} {self.task} {self.text}".encode()).hexdigest()

    def fill(self, *path, position=0):
        """A valid value for the reply, or for the field at `path`. A list stands for one of its items."""
        return fill(self._at(path), f"{self.digest}{path or ''}{position or ''}", position)

    def choices(self, *path):
        """The enum of the field at `path`."""
        return self._at(path)["enum"]

    def _at(self, path):
        node = self.schema
        for name in path:
            node = node["properties"][name]
            while "items" in node or "anyOf" in node:
                node = node.get("items") or node["anyOf"][0]
        return node


@dataclass(frozen=True)
class Wire:
    """A response, down to how it travels."""

    body: Any = None
    """A dict, text or a list of events; None for a completion made of the next three fields."""
    content: Any = None
    """As a rule's reply: a dict, raw text, or None for the filled schema."""
    finish_reason: str = "stop"
    usage: Any = "counted"
    status: int = 200
    headers: dict = field(default_factory=dict)
    travel: str = "whole"
    """`whole`, `drop` (closed unanswered), `half` (closed mid-body), `drip` (spaces for ever) or `hang`."""
    pause: float = 0
    """Seconds between the events of a stream, which is a `body` that is a list."""
    message: dict = field(default_factory=dict)
    """Further fields of the completion's message."""


def http_error(status, message="Something went wrong", code=None, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Wire({"error": {"message": message, "code": code}}, status=status, headers=named)


def tool_call(name, usage="counted", **arguments):
    call = {
        "id": "call-1",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    return Wire(
        content="", finish_reason="tool_calls", usage=usage, message={"content": None, "tool_calls": [call]}
    )


@dataclass
class _Rule:
    role: str | None
    task: str | None
    reply: Any
    times: float


class Endpoint:
    def __init__(self, delay=0.0):
        self.delay = delay
        self.requests: list[Seen] = []
        self.peak_in_flight = 0
        self._in_flight = 0
        self._rules = []
        self._script_errors = []

    def __enter__(self):
        listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(listening)), daemon=True)
        self._thread.start()
        listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        if self._script_errors:
            raise self._script_errors[0]

    def on(self, role=None, task=None, reply=None, *, times=math.inf):
        """Answer this role's task (None for any) with `reply`, the next `times` times."""
        self._rules.insert(0, _Rule(role, task, reply, times))

    def reset(self):
        """Forget the rules and the requests."""
        self._rules, self.requests = [], []

    def asked(self, role=None, task=None):
        return [seen for seen in self.requests if role in (None, seen.role) and task in (None, seen.task)]

    async def _serve(self, listening):
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=2048)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        listening.set()
        await self._closing.wait()
        server.close()

    async def _converse(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while await self._exchange(reader, writer):
                pass
        writer.close()

    async def _exchange(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
        body = json.loads(await reader.readexactly(int(headers["content-length"])))
        seen = Seen(first.split()[1], headers, body)
        self.requests.append(seen)
        self._in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self._in_flight)
        try:
            wire = self._script(seen)
            await asyncio.sleep(self.delay)
            if isinstance(wire.body, list):
                return await _stream(wire, writer)
            return await _send(wire, _body(wire, seen), reader, writer)
        finally:
            self._in_flight -= 1
            seen.ended = time.monotonic()

    def _script(self, seen):
        for rule in self._rules:
            if rule.times and rule.role in (None, seen.role) and rule.task in (None, seen.task):
                try:
                    reply = rule.reply(seen) if callable(rule.reply) else rule.reply
                except Exception as error:
                    self._script_errors.append(error)
                    return http_error(400, "The test's script failed")
                if reply is not None:
                    rule.times -= 1
                    return reply if isinstance(reply, Wire) else Wire(content=reply)
        return Wire()


def _body(wire, seen):
    if wire.body is not None:
        return wire.body if isinstance(wire.body, str) else json.dumps(wire.body)
    content = wire.content
    if not isinstance(content, str):
        content = json.dumps(seen.fill() | (content or {}), ensure_ascii=False)
    usage = wire.usage
    if usage == "counted":
        read = sum(len((message.get("content") or "").encode()) // 4 + 4 for message in seen.messages)
        usage = {"prompt_tokens": read, "completion_tokens": len(content.encode(errors="replace")) // 4 + 1}
    message = {"role": "assistant", "content": content, **wire.message}
    choice = {"index": 0, "finish_reason": wire.finish_reason, "message": message}
    return json.dumps({"id": "scripted", "model": seen.body["model"], "choices": [choice], "usage": usage})


async def _stream(wire, writer):
    writer.write(b"HTTP/1.1 200 Scripted\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
    for event in wire.body:
        line = event if isinstance(event, str) else f"data: {json.dumps(event, ensure_ascii=False)}"
        writer.write(f"{line}\r\n\r\n".encode())
        await writer.drain()
        await asyncio.sleep(wire.pause)
    return False


async def _send(wire, text, reader, writer):
    """Returns whether the connection can take another request."""
    if wire.travel == "hang":
        await reader.read()
    if wire.travel in ("hang", "drop"):
        return False
    body = text.encode()
    headers = {
        "content-type": "text/html" if text.startswith("<") else "application/json",
        "content-length": 10**9 if wire.travel == "drip" else len(body),
        **wire.headers,
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    part = {"whole": body, "half": body[: len(body) // 2], "drip": b""}[wire.travel]
    writer.write(f"HTTP/1.1 {wire.status} Scripted\r\n{head}\r\n".encode() + part)
    await writer.drain()
    while wire.travel == "drip":
        await asyncio.sleep(0.02)
        writer.write(b" ")
        await writer.drain()
    return wire.travel == "whole"
