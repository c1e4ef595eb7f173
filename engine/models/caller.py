"""A run's way to ask: from a request to a checked answer, with every call on record before it is used."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from engine.errors import ModelError, MootError
from engine.evidence.tokens import estimate_tokens
from engine.language import translatable, translate
from engine.models.budget import Budget, cost_of, estimate_prompt, require_prices
from engine.models.dialect import SCHEMA_NOTE
from engine.models.pool import ModelPool
from engine.models.remedies import context_remedy
from engine.models.replies import ParsedReply, read_reply, whole_items
from engine.models.request import LEAST_REPLY_TOKENS, Answer, Journal, Messages, Profile, Request
from engine.models.responses import CallFailure, Trouble
from engine.models.retries import retrying
from engine.models.routes import AGENT, Route
from engine.models.transport import Exchange
from engine.models.truncation import fills_a_window, is_short, truncation_error
from engine.records.base import CODE
from engine.records.events import Call, Event, Fault, Rejection
from engine.settings import provider_of

Salvage = Callable[[str, str, str, Callable[[Call], bool]], Call | None]
"""Given a role, a task, its prompt and a test, a paid call that was recorded under an older kind of key."""

_ROOM_TO_THINK = 4096
_MOST_ROOM_TO_THINK = 65_536
_USUAL_REPLY_TOKENS = 2000
_TRUNCATED = "-truncated"
_REFUSALS = ("refusal", "content_filter")
_SAME_FOR_EVERY_CALL = (Trouble.KEY, Trouble.HEADER, Trouble.QUOTA, Trouble.UNKNOWN_MODEL)


class Caller:
    def __init__(
        self,
        pool: ModelPool,
        journal: Journal,
        *,
        token_budget: int | None = None,
        max_cost: float | None = None,
        lang: str = "en",
        salvage: Salvage | None = None,
    ) -> None:
        if max_cost is not None:
            require_prices(pool.routes)
        self._pool = pool
        self._journal = journal
        self._lang = lang
        self._salvage = salvage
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
        route = self._pool.route(request.role)
        opening = _opening(request)
        identity = _identity(request, opening)
        messages, room = opening, request.max_tokens
        answer = Answer(None, [])
        for attempt in range(1, request.attempts + 1):
            key = f"{identity}-{attempt}"
            recalled = self._journal.recall(key)
            if not recalled and attempt == 1 and self._salvage:
                recalled = self._salvage(
                    request.role,
                    request.task,
                    request.prompt,
                    lambda call: not _judge(call, request).problems,
                )
            thinking = max(route.endpoint.thinking_tokens, self._pool.thinking_tokens[route.name])
            call = recalled or await self._call(route, request, key, messages, room)
            parsed = _judge(call, request)
            if parsed.value is not None or answer.value is None:
                answer = Answer(parsed.value, parsed.problems)
            if not parsed.problems:
                break
            if not recalled:
                rejection = Rejection(task=request.task, call_key=key, problems=parsed.problems)
                self._journal.record(Event(sender=CODE, receiver=request.role, content=rejection))
            if parsed.cut_off and _went_on_thinking(call):
                needed = min(2 * thinking + _ROOM_TO_THINK, _MOST_ROOM_TO_THINK)
                self._pool.thinking_tokens |= Counter({route.name: needed})
            elif parsed.cut_off:
                room *= 2
            messages = _asking_again(opening, call, parsed, route.window_tokens - room)
        return answer

    async def _call(self, route: Route, request: Request, key: str, messages: Messages, room: int) -> Call:
        """One paid reply, within the context and the budget, and on record."""
        prompt_tokens = estimate_prompt(self._pool.transport(request.role).worded(request, messages))
        left = route.window_tokens - prompt_tokens
        if left < min(request.max_tokens, LEAST_REPLY_TOKENS):
            raise ModelError(
                f"The {request.role}'s prompt, of about {prompt_tokens:,} tokens, leaves no room for a reply "
                f"in the {route.window_tokens:,} of {route.name}. {context_remedy(route)}"
            )
        earlier_failures = len(self._failures)
        # A waiting call keeps its slot, to spare a busy server.
        async with self._pool.slot(route):
            # Room to think and room for a very long reply are precautions: no budget refuses a call for them.
            thinking = self._pool.thinking_tokens[route.name]
            needed = min(left, min(room, max(_USUAL_REPLY_TOKENS, room // 4)) + thinking)
            wanted = min(left, room + max(thinking, route.endpoint.thinking_tokens))
            async with self._budget.admit(route.name, prompt_tokens, needed, wanted) as limit:
                try:
                    exchange, seconds = await self._send(request, messages, limit, earlier_failures)
                    call = _to_call(exchange, seconds, route, request.task, key)
                    self._record(call, route, request.role)
                except MootError as failure:
                    self._failures.append(failure)
                    raise
        self._take_note_of(call)
        return call

    async def _send(
        self, request: Request, messages: Messages, limit: int, earlier_failures: int
    ) -> tuple[Exchange, float]:
        """The reply and its seconds, after as many tries as its failures deserve."""
        transport = self._pool.transport(request.role)
        model = self._pool.model_name(request.role)

        async def try_once() -> tuple[Exchange, float]:
            while True:
                # A call that waited behind a bad key, a dead server or a full disk would only meet the same.
                if len(self._failures) > earlier_failures:
                    raise self._failures[earlier_failures]
                if self._pool.refusal:
                    raise self._pool.refusal
                began = time.monotonic()
                try:
                    return await transport.send(request, messages, limit), time.monotonic() - began
                except CallFailure as failure:
                    fault = Fault(task=request.task, cause=str(failure))
                    self._journal.record(Event(sender=request.role, receiver=CODE, content=fault))
                    if failure.warning:
                        self._warnings.add(translate(self._lang, failure.warning, model=model))
                    if not failure.adapted:
                        raise

        try:
            return await retrying()(try_once)
        except CallFailure as failure:
            error = ModelError(
                f"The {request.role} got no reply from {model}: {failure}. {transport.remedy(failure)}"
            )
            if failure.trouble in _SAME_FOR_EVERY_CALL:
                self._pool.refusal = error
            raise error from None

    def _record(self, call: Call, route: Route, role: str) -> None:
        truncated = (route.endpoint.truncates or fills_a_window(call)) and is_short(call)
        if truncated:
            # It was paid for, but a resumed run must not find it and believe it.
            call.key += _TRUNCATED
        self._budget.spend(call)
        self._journal.record(Event(sender=role, receiver=CODE, content=call))
        if truncated:
            raise truncation_error(call, role, route)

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
        if provider_of(call.model) == AGENT and all(route.name != call.model for route in self._pool.routes):
            noted.append(
                translatable(
                    "{model} held a seat in this run, but was not given again when the run was resumed."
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


def _judge(call: Call, request: Request) -> ParsedReply:
    if call.finish_reason in _REFUSALS:
        return ParsedReply(problems=["The reply was refused or filtered."])
    parsed = read_reply(call.reply, request.schema, cut_off=call.finish_reason == "length")
    if parsed.cut_off and request.keeps_whole_items:
        parsed = whole_items(call.reply, request.schema) or parsed
    if parsed.value is None:
        return parsed
    if parsed.repaired and request.trust_repaired and not request.trust_repaired(parsed.value):
        return ParsedReply(problems=["The reply was not valid JSON, or had text around it."])
    return replace(parsed, problems=request.gate(parsed.value)) if request.gate else parsed


def _went_on_thinking(call: Call) -> bool:
    """Whether a reply that was cut off shows no JSON, or far less of it than was billed."""
    return (
        "{" not in call.reply
        or (call.completion_tokens or 0) > 2 * estimate_tokens(call.reply) + LEAST_REPLY_TOKENS
    )


def _asking_again(opening: Messages, call: Call, parsed: ParsedReply, prompt_room: int) -> Messages:
    """The fullest retry that fits: with the last reply and its problems, the problems alone, or neither."""
    problems = "\n".join(f"- {problem}" for problem in parsed.problems)
    feedback = f"Your last reply could not be used:\n{problems}\nSend the whole JSON object again, corrected."
    retries = [[*opening[:-1], {"role": "user", "content": f"{opening[-1]['content']}\n\n{feedback}"}]]
    if "{" in call.reply and not parsed.cut_off:
        last = {"role": "assistant", "content": call.reply}
        retries.insert(0, [*opening, last, {"role": "user", "content": feedback}])
    return next((messages for messages in retries if estimate_prompt(messages) <= prompt_room), opening)


def _to_call(exchange: Exchange, seconds: float, route: Route, task: str, key: str) -> Call:
    made = exchange.completion
    cost = made.cost_usd
    if cost is None and route.price and made.prompt_tokens and made.completion_tokens is not None:
        cost = cost_of(
            route.price,
            made.prompt_tokens,
            made.completion_tokens,
            made.cached_tokens or 0,
            made.cache_write_tokens or 0,
        )
    return Call(
        key=key,
        task=task,
        model=route.name,
        messages=exchange.messages,
        reply=made.text,
        finish_reason=made.finish_reason,
        seconds=round(seconds, 3),
        prompt_tokens=made.prompt_tokens,
        completion_tokens=made.completion_tokens,
        cached_tokens=made.cached_tokens,
        cost_usd=cost,
    )
