"""Carries out a run's lookups. Each is put in the trace, where a resumed run finds the same passages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from engine.debate.lookups import FIELD, ListFiles, Open, QueryTable, Search, Wanted
from engine.debate.prompt import fitting, show_fact, show_facts
from engine.debate.roles import Role
from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.evidence.totals import Condition, Table, TableError
from engine.records.base import CODE
from engine.records.events import Event, Lookup
from engine.records.evidence import Fact
from engine.runs.trace import Trace
from engine.threads import abandonable

_MOST_ROWS_SHOWN = 40


@dataclass(frozen=True)
class Asker:
    speaker: str
    task: str
    key: str
    """By which a resumed run finds the outcome."""


@dataclass(frozen=True)
class Found:
    facts: list[Fact] = field(default_factory=list)
    note: str = ""

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.note, show_facts(self.facts)]))


class LookupService:
    def __init__(self, library: Library, trace: Trace, meaning: Meaning | None) -> None:
        self._library, self._trace, self._meaning = library, trace, meaning
        self._done = {e.content.key: e.content for e in trace.events if isinstance(e.content, Lookup)}
        self._paid = trace.calls()

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for lookup in self._done.values() for text in lookup.warnings))

    def was_asked(self, key: str) -> bool:
        """Whether a reply from before a resume asks for lookups, and so must not pass for an answer."""
        replies = (call.reply for call in self._paid if call.key.startswith(f"{key}/"))
        return any(f'"{FIELD}"' in reply and '"tool"' in reply for reply in replies)

    async def search(
        self,
        asker: Asker,
        queries: Sequence[str],
        budget: int,
        seen: Collection[str] = (),
        fill: bool = False,
    ) -> list[Fact]:
        """The ranking may differ after a resume, so a search on record is not made again."""
        if asker.key in self._done:
            return [self._library[fact_id] for fact_id in self._done[asker.key].facts]
        select = partial(self._library.select, queries, budget, self._meaning, without=seen, fill=fill)
        found = await abandonable(select)
        self._record(asker, "search", "; ".join(queries), Found(found))
        return found

    async def look_up(
        self, asker: Asker, wanted: Wanted, budget: int, seen: Collection[str], role: Role
    ) -> Found:
        """What is new to a role that has `seen` those passages, within `budget` tokens."""
        if isinstance(wanted, Search):
            return Found(await self.search(asker, [wanted.query], budget, seen))
        if isinstance(wanted, ListFiles):
            found = self._files(wanted.containing or "", budget, role)
        elif (fact := self._passage(wanted.passage if isinstance(wanted, Open) else wanted.row)) is None:
            found = Found(note=role.phrase("no_such_passage"))
        elif isinstance(wanted, Open):
            found = Found(self._library.around(fact.id, budget, without=seen))
        else:
            found = await abandonable(partial(self._table, fact, wanted, budget, seen, role))
        self._record(asker, wanted.tool, wanted.model_dump_json(exclude={"tool"}, exclude_none=True), found)
        return found

    def _passage(self, typed: str) -> Fact | None:
        fact_id = typed.strip("[] ").upper()
        return fact if fact_id in self._library and not (fact := self._library[fact_id]).rows else None

    def _files(self, containing: str, budget: int, role: Role) -> Found:
        files = [file for file in self._library.files() if containing.casefold() in file[0].casefold()]
        lines = fitting((f"{name}: {first} to {last}" for name, first, last in files), budget, str)
        return Found(note=role.phrase("files_found", lines=lines, more=len(files) - len(lines)))

    def _table(self, row: Fact, wanted: QueryTable, budget: int, seen: Collection[str], role: Role) -> Found:
        conditions = [Condition(each.column, each.test, each.value) for each in wanted.where]
        try:
            table = Table.holding(self._library.source_of(row.id), row.line_start)
            totals = table.totals(conditions, wanted.sum, wanted.by)
        except TableError as error:
            return Found(note=str(error))
        self._library.keep_totals(totals)
        lines = sorted({line for total in totals for line in total.rows or ()})
        # Both ends are shown: a table's own total, which must not be added in, stands at one of them.
        ends = dict.fromkeys([*lines[-3:], *lines[:_MOST_ROWS_SHOWN]])
        rows = [fact for line in ends for fact in self._library.on_line(row.id, line)]
        new = fitting([fact for fact in rows if fact.id not in seen], budget, show_fact)
        new.sort(key=lambda fact: fact.line_start)
        return Found([*totals, *new], role.phrase("rows_found", matched=len(lines), rows=len(table.rows)))

    def _record(self, asker: Asker, tool: str, asked: str, found: Found) -> None:
        if asker.key not in self._done:
            lookup = self._done[asker.key] = Lookup(
                key=asker.key, task=asker.task, tool=tool, asked=asked,
                facts=[fact.id for fact in found.facts],
                note="\n".join([*(fact.quote for fact in found.facts if fact.rows), found.note]).strip(),
                warnings=list(self._meaning.warnings) if self._meaning else [],
            )  # fmt: skip
            self._trace.record(Event(sender=asker.speaker, receiver=CODE, content=lookup))
