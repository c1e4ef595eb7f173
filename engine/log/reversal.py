"""A model reads new evidence against the conditions under which each record would be reversed."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

from pydantic import RootModel

from engine.debate.context import Step, Task, TurnContext, together
from engine.debate.prompt import fitting
from engine.debate.replies import Form, Reply
from engine.debate.review import REVIEW
from engine.debate.roles import KINDS_DIR
from engine.debate.subject import Subject
from engine.errors import InputError
from engine.evidence.library import Library
from engine.language import detect_language
from engine.log.basis import SUFFIX, read_basis
from engine.log.binding import source_of
from engine.log.check import Checked, standing
from engine.log.folder import Log, LogRecord
from engine.records.brief import Brief
from engine.records.evidence import Source
from engine.records.inputs import Inputs
from engine.records.transcript import State
from engine.safe import one_line

if TYPE_CHECKING:
    from engine.models.caller import Caller

_MOST_EVIDENCE_TOKENS = 30_000


class Weighed(Reply):
    reason: str
    facts: list[str]
    verdict: Literal["not_met", "met"]


class Weighings(RootModel[dict[str, Weighed]]):
    """By condition."""


class _Reversal(Subject):
    family = "record"
    prompts = KINDS_DIR / "record.yaml"


async def read_against(log: Log, sources: Sequence[Source], caller: "Caller", checked: Checked) -> None:
    """Adds to `checked` each record with a condition that the evidence meets."""
    records = standing(log)
    # A record states its own conditions, which must not pass for evidence that they have come true.
    own = {source_of(log, record.path).text for record in records}
    library = Library([each for each in sources if each.text not in own and not each.name.endswith(SUFFIX)])
    if not len(library):
        raise InputError("--against names no evidence but the records themselves. Name the new evidence.")
    await together(_weigh(log, record, library, caller, checked) for record in records)
    checked.checked = len(records)
    checked.stale.sort(key=lambda finding: finding.number)


async def _weigh(log: Log, record: LogRecord, library: Library, caller: "Caller", checked: Checked) -> None:
    document, basis = log.read(record.path), read_basis(log, record.path)
    brief = Brief(text=record.title, lang=basis.lang if basis else detect_language(document.text))
    inputs = Inputs(run_id="", created_at=datetime.now(UTC), kind="record", brief=brief)
    context = TurnContext(_Reversal(inputs), library, caller, State(), Step("reviewer", REVIEW), in_run=False)
    # People may have edited the conditions, so the record's own words come first.
    listed = re.split(r"(?m)^(?:[*+-]|\d+[.)])\s", document.body("reversal"))
    conditions = [*filter(None, map(one_line, listed))] or (basis.would_reverse if basis else [])
    by_id = {f"C{n}": text for n, text in enumerate(conditions or [context.role.phrase("any_condition")], 1)}
    budget = min(context.budget(0.45), _MOST_EVIDENCE_TOKENS)
    passages = library.select([record.title, *conditions, document.body("decision")], budget)
    if len(passages) < len(library):
        searched = f"The new evidence was searched: {len(passages):,} of {len(library):,} passages were read."
        checked.add("unchecked", record, searched)
    shown = "\n".join(fitting(document.bare, context.budget(0.15), str))
    prompt = context.prompt().passages("evidence", passages).add("record", shown)
    prompt.add("conditions", "\n".join(f"[{key}] {text}" for key, text in by_id.items()))

    def gate(reply: Weighings) -> list[str]:
        unquoted = [key for key, said in reply.root.items() if said.verdict == "met" and not said.facts]
        return [f"{key} is marked met with no fact: cite one, or mark it not_met." for key in unquoted]

    form = Form(Weighings, root=by_id, facts=[passage.id for passage in passages])
    reply = await context.ask_or_fail(Task("reversal", prompt, form, 200 + 200 * len(by_id), gate=gate))
    for key, said in reply.root.items():
        if said.verdict == "met":
            facts = map(library.__getitem__, dict.fromkeys(said.facts))
            quotes = " ".join(f'{f.source}:{f.line_start} says "{one_line(f.quote)}"' for f in facts)
            checked.add("stale", record, f'A model finds that "{by_id[key]}" is met. {said.reason} {quotes}')
