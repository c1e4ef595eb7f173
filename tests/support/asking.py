"""Put requests to the model layer alone, without a debate or a run folder."""

import asyncio
from dataclasses import replace

from engine.models.caller import Caller
from engine.models.pool import ModelPool
from engine.models.request import Request
from engine.records.events import Call
from engine.settings import load_settings

ROLES = ("writer", "reviewer")
SCHEMA = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "minLength": 1, "maxLength": 200},
        "facts": {"type": "array", "items": {"type": "string", "enum": ["F1", "F2", "F3"]}, "maxItems": 2},
        "severity": {"type": "string", "enum": ["blocker", "minor"]},
    },
    "required": ["reason", "facts", "severity"],
    "additionalProperties": False,
}
GOOD = {"reason": "The estimate misses the deadline.", "facts": ["F2"], "severity": "minor"}


def request(**changes):
    return replace(
        Request("reviewer", "judge", "You review.", "Judge the plan, in JSON.", SCHEMA, 300), **changes
    )


class Session:
    """A journal in memory. Each `ask` is a new process's view of it, as after a resume."""

    def __init__(self):
        self.events, self.notices, self.warnings = [], [], []

    def ask(self, one=None, **flags):
        return self.ask_together([one or request()], **flags)[0]

    def ask_together(self, requests, agents=None, **flags):
        async def run():
            settings = load_settings(**flags)
            async with ModelPool(settings, ROLES, self.notices.append, agents) as pool:
                caller = Caller(pool, self, token_budget=settings.token_budget, max_cost=settings.max_cost)
                answers = await asyncio.gather(*map(caller.ask, requests), return_exceptions=True)
                self.warnings = caller.warnings
                return answers

        answers = asyncio.run(run())
        for answer in answers:
            if isinstance(answer, BaseException):
                raise answer
        return answers

    def of_type(self, kind):
        return [event.content for event in self.events if isinstance(event.content, kind)]

    def recall(self, key):
        return next((call for call in self.calls() if call.key == key), None)

    def record(self, event):
        self.events.append(event)

    def calls(self):
        return self.of_type(Call)
