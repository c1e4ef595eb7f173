"""A run's way to ask: from a request to a checked answer, with every call on record before it is used."""

import hashlib
import json
from dataclasses import replace

from engine.errors import ModelError, MootError
from engine.language import translatable, translate
from engine.models.budget import Budget, cost_of, estimate_prompt, require_prices
from engine.models.connection import Connection, Exchange, Watcher, context_remedy
from engine.models.dialect import SCHEMA_NOTE, Messages
from engine.models.pool import ModelPool
from engine.models.replies import Reading, read_reply
from engine.models.request import Answer, Journal, Profile, Request
from engine.models.routes import Route
from engine.models.truncation import fills_a_window, is_short, truncation_error
from engine.records.base import CODE
from engine.records.events import Call, Event, Fault, Rejection

_LEAST_REPLY_TOKENS = 256
_ROOM_TO_THINK = 4096
_TRUNCATED = "-truncated"
_REFUSALS = ("refusal", "content_filter")


class Caller:
    def __init__(
        self,
        pool: ModelPool,
        journal: Journal,
        *,
        token_budget: int | None = None,
        max_cost: float | None = None,
        lang: str = "en",
    ) -> None:
        if max_cost is not None:
            require_prices(pool.routes)
        self._pool = pool
        self._journal = journal
        self._lang = lang
        self._budget = Budget(token_budget, max_cost, pool.price)
        self._warnings: set[str] = set()
        self._failures: list[MootError] = []
        for call in journal.calls():
            self._budget.spend(call)
            self._take_note_of(call)

    @property
    def warnings(self) -> list[str]:
        """What was degraded in any call of the run, those before a resume included."""
        return sorted(self._warnings)

    def profile(self, role: str) -> Profile:
        return self._pool.profile(role)

    async def ask(self, request: Request) -> Answer:
        """Ask until a reply passes the schema and the gate, or the attempts are spent.

        Raises ModelError, BudgetError, or the journal's StorageError.
        """
        await self._pool.prepare()
        connection = self._pool.connection(request.role)
        opening = _opening(request)
        identity = _identity(request, opening)
        messages, room = opening, request.max_tokens + connection.route.endpoint.thinking_tokens
        answer = Answer(None, [])
        for attempt in range(1, request.attempts + 1):
            key = f"{identity}-{attempt}"
            recalled = self._journal.recall(key)
            call = recalled or await self._call(connection, request, key, messages, room)
            reading = _judge(call, request)
            if reading.value is not None or answer.value is None:
                answer = Answer(reading.value, reading.problems)
            if not reading.problems:
                break
            if not recalled:
                rejection = Rejection(task=request.task, call_key=key, problems=reading.problems)
                self._journal.record(Event(sender=CODE, receiver=request.role, content=rejection))
            if reading.cut_off:
                # With no JSON in sight, the room went on thinking.
                room = 2 * room if "{" in call.reply else 2 * room + _ROOM_TO_THINK
            messages = _asking_again(opening, call, reading, connection.route.window_tokens - room)
        return answer

    async def _call(
        self, connection: Connection, request: Request, key: str, messages: Messages, room: int
    ) -> Call:
        route = connection.route
        prompt_tokens = estimate_prompt(connection.worded(request, messages))
        room = min(room, route.window_tokens - prompt_tokens)
        if room < min(request.max_tokens, _LEAST_REPLY_TOKENS):
            raise ModelError(
                f"The {request.role}'s prompt, of about {prompt_tokens:,} tokens, leaves no room for a reply "
                f"in the {route.window_tokens:,} of {route.name}. {context_remedy(route)}"
            )
        watcher = self._watcher(request)
        async with self._budget.admit(route.name, prompt_tokens, room):
            try:
                call = _to_call(
                    await connection.send(request, messages, room, watcher), route, request.task, key
                )
                truncated = (route.endpoint.truncates or fills_a_window(call)) and is_short(call)
                if truncated:
                    # It was paid for, but a resumed run must not find it and believe it.
                    call.key += _TRUNCATED
                self._budget.spend(call)
                self._journal.record(Event(sender=request.role, receiver=CODE, content=call))
                if truncated:
                    raise truncation_error(call, request.role, route)
            except MootError as failure:
                self._failures.append(failure)
                raise
        self._take_note_of(call)
        return call

    def _watcher(self, request: Request) -> Watcher:
        earlier_failures = len(self._failures)

        def before_try() -> None:
            # A call that waited behind a bad key, a dead server or a full disk would only meet the same.
            if len(self._failures) > earlier_failures:
                raise self._failures[earlier_failures]

        def on_fault(cause: str) -> None:
            fault = Fault(task=request.task, cause=cause)
            self._journal.record(Event(sender=request.role, receiver=CODE, content=fault))

        return Watcher(before_try, on_fault)

    def _take_note_of(self, call: Call) -> None:
        noted = []
        if call.prompt_tokens is None or call.completion_tokens is None:
            noted.append(translatable("{model} did not report its token usage, so budgets used estimates."))
        elif not call.key.endswith(_TRUNCATED) and is_short(call):
            noted.append(
                translatable(
                    "{model} counted fewer prompt tokens than were sent: it may have truncated a prompt."
                )
            )
        enforcing = any(route.name == call.model and route.enforces_schema for route in self._pool.routes)
        if enforcing and SCHEMA_NOTE in call.messages[-1]["content"]:
            noted.append(
                translatable("{model} refused the json_schema reply format, so Moot used a looser one.")
            )
        self._warnings |= {translate(self._lang, message, model=call.model) for message in noted}


def _opening(request: Request) -> Messages:
    turns = [("system", request.system)]
    for asked, answered in request.examples:
        turns += [("user", asked), ("assistant", answered)]
    turns.append(("user", request.prompt))
    return [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in turns if text]


def _identity(request: Request, opening: Messages) -> str:
    """Leaves out the model and the reply format, so that paid replies outlast a change of either."""
    if request.key:
        return f"{request.key}/{request.sample}"
    asked = [request.role, request.task, request.sample, request.temperature, request.schema, opening]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:20]


def _judge(call: Call, request: Request) -> Reading:
    if call.finish_reason in _REFUSALS:
        return Reading(problems=["The reply was refused or filtered."])
    reading = read_reply(call.reply, request.schema, cut_off=call.finish_reason == "length")
    if reading.value is None:
        return reading
    if reading.repaired and request.trust_repaired and not request.trust_repaired(reading.value):
        return Reading(problems=["The reply was not valid JSON, or had text around it."])
    return replace(reading, problems=request.gate(reading.value)) if request.gate else reading


def _asking_again(opening: Messages, call: Call, reading: Reading, prompt_room: int) -> Messages:
    """The fullest retry that fits: with the last reply and its problems, the problems alone, or neither."""
    problems = "\n".join(f"- {problem}" for problem in reading.problems)
    feedback = f"Your last reply could not be used:\n{problems}\nSend the whole JSON object again, corrected."
    retries = [[*opening[:-1], {"role": "user", "content": f"{opening[-1]['content']}\n\n{feedback}"}]]
    if "{" in call.reply and not reading.cut_off:
        last = {"role": "assistant", "content": call.reply}
        retries.insert(0, [*opening, last, {"role": "user", "content": feedback}])
    return next((messages for messages in retries if estimate_prompt(messages) <= prompt_room), opening)


def _to_call(exchange: Exchange, route: Route, task: str, key: str) -> Call:
    made = exchange.completion
    cost = made.cost_usd
    if cost is None and route.price and made.prompt_tokens and made.completion_tokens is not None:
        cost = cost_of(route.price, made.prompt_tokens, made.completion_tokens, made.cached_tokens or 0)
    return Call(
        key=key,
        task=task,
        model=route.name,
        messages=exchange.messages,
        reply=made.text,
        finish_reason=made.finish_reason,
        seconds=round(exchange.seconds, 3),
        prompt_tokens=made.prompt_tokens,
        completion_tokens=made.completion_tokens,
        cached_tokens=made.cached_tokens,
        cost_usd=cost,
    )
