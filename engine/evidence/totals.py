"""Filter a source's table, and add up a column in decimals."""

import hashlib
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from engine.evidence.split.tables import Row, table_at
from engine.quantities import Quantity, parse_quantity
from engine.records.evidence import Fact, Source, Test, Totalled

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_MOST_GROUPS = 30
_MOST_RUNS_NAMED = 12


class TableError(Exception):
    """Why a table cannot answer, in words for the model that asked."""


class Condition(NamedTuple):
    column: str
    test: Test
    value: str

    def holds(self, cell: str) -> bool:
        text, wanted = _folded(cell), _folded(self.value)
        if self.test == "contains":
            return wanted in text
        amount, limit = _amount(cell), _amount(self.value)
        if self.test in _ORDERS:
            if limit is None:
                # ISO dates sort as text. No other words do.
                if not all(_ISO_DATE.match(each) for each in (wanted, text) if each):
                    raise TableError(f'"{cell}" and "{self.value}" are not both numbers or ISO dates.')
                return bool(text) and _ORDERS[self.test](text[: len(wanted)], wanted)
            return amount is not None and _ORDERS[self.test](amount.value, limit.value)
        same = text == wanted or bool(amount and limit and amount.value == limit.value)
        return same == (self.test == "is")


@dataclass(frozen=True)
class Table:
    source: Source
    header: list[str]
    rows: list[Row]

    @classmethod
    def holding(cls, source: Source, line: int) -> "Table":
        found = table_at(source, line)
        if len(found) < 2:
            raise TableError("That passage is not a row of a table.")
        return cls(source, found[0].cells, found[1:])

    @classmethod
    def all_in(cls, source: Source) -> Iterator["Table"]:
        piped = ["|" in line for line in source.text.split("\n")]
        starts = [n for n, (above, own) in enumerate(pairwise([False, *piped]), 1) if own and not above]
        for line in [1] if source.format == "csv" else starts:
            with suppress(TableError):
                yield cls.holding(source, line)

    def matching(self, conditions: Sequence[Condition]) -> list[Row]:
        tests = [(self._column(condition.column), condition) for condition in conditions]
        return [row for row in self.rows if all(test.holds(row.cell(at)) for at, test in tests)]

    def totals(self, conditions: Sequence[Condition], column: str | None, by: str | None) -> list[Fact]:
        """The sum of `column`, or without one the count of rows; with `by`, one for each of its values."""
        rows = self.matching(conditions)
        if not rows:
            raise TableError(f"None of the table's {len(self.rows)} rows matches.")
        if by is None:
            return [self._total(rows, conditions, column)]
        at = self._column(by)
        groups: dict[str, list[Row]] = {}
        for row in rows:
            groups.setdefault(_folded(row.cell(at)), []).append(row)
        if len(groups) > _MOST_GROUPS:
            raise TableError(f'"{by}" has {len(groups)} values. Group by one with at most {_MOST_GROUPS}.')
        return [
            self._total(group, [*conditions, Condition(by, "is", group[0].cell(at))], column)
            for group in groups.values()
        ]

    def _total(self, rows: list[Row], conditions: Sequence[Condition], column: str | None) -> Fact:
        tests = " and ".join(f'"{c.column}" {c.test} "{c.value}"' for c in conditions)
        where = f" where {tests}" if tests else ""
        caution = None
        if column is None:
            quote = f"Count of rows{where}: {len(rows)}"
        else:
            at = self._column(column)
            rows = [row for row in rows if row.cell(at).strip("-–— ")]
            values, units = self._values(rows, at)
            total = sum(values, Decimal(0))
            quote = " ".join([f'Sum of "{self.header[at]}"{where}: {total:f}', *units])
            for end in (0, -1) if len(rows) > 2 and total else ():
                if 2 * values[end] == total:
                    caution = f"line {rows[end].line} equals the sum of the other rows: is it their total?"
        lines = [row.line for row in rows] or [self.rows[0].line]
        # The id follows from the content, so that concurrent lookups and a resumed run agree on it.
        digest = hashlib.sha256(f"{self.source.name} {lines} {quote}".encode(errors="replace")).hexdigest()
        return Fact(
            id=f"F9{int(digest, 16) % 10**8:08}",
            quote=quote,
            source=f"total of {self.source.name}",
            line_start=lines[0],
            line_end=lines[-1],
            place=f"lines {_runs(lines)}",
            context=caution,
            rows=lines,
            totalled=Totalled(column=column, where=[*conditions]),
        )

    def _values(self, rows: list[Row], at: int) -> tuple[list[Decimal], list[str]]:
        """A column's numbers, and their unit if they have one."""
        amounts = []
        for row in rows:
            if (amount := _amount(row.cell(at))) is None:
                raise TableError(f'Line {row.line} has "{row.cell(at)}", which is no number. Filter it out.')
            amounts.append(amount)
        units = sorted({amount.unit.name for amount in amounts if amount.unit})
        if len(units) > 1:
            raise TableError(f"The column mixes {' and '.join(units)}. Total each apart.")
        return [amount.value for amount in amounts], units

    def _column(self, name: str) -> int:
        names = list(map(_folded, self.header))
        if names.count(_folded(name)) != 1:
            raise TableError(f'No one column is named "{name}". The columns: {" | ".join(self.header)}')
        return names.index(_folded(name))


def _amount(cell: str) -> Quantity | None:
    """The number that a cell is, not one that it mentions. A rounded cell gives the stored one after it."""
    shown, _, stored = cell.strip().removesuffix("]").partition(" [=")
    if negative := shown.startswith("(") and shown.endswith(")"):
        shown = shown[1:-1].strip()
    amount = parse_quantity(shown)
    if amount is None or amount.suffix or amount.text != shown:
        return None
    exact = parse_quantity(stored)
    value = exact.value if exact else -abs(amount.value) if negative else amount.value
    return Quantity(0, len(cell), cell, value, amount.unit)


def _folded(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())


def _runs(lines: list[int]) -> str:
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(named[:_MOST_RUNS_NAMED] + ["…"] * (len(named) > _MOST_RUNS_NAMED))
