"""Can the sums in financial tables be written as workings that bind to their cells?

    python -m tests.benchmarks.table_sums PATH

PATH has a JSON object a line: `table` (rows of cells), `paragraphs`, and `questions` with `derivation`,
`answer` and `scale`, as in TAT-QA. Each table is saved as Markdown and read as a user's file is. A script
stands in for the model: each number of a derivation becomes an input, bound to a passage that holds it.
A working has no result for a model to alter, so the altered result is tried in a sentence that shows the sum.
"""

import ast
import json
import re
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from itertools import product
from pathlib import Path

from engine.checks.arithmetic import wrong_sums
from engine.evidence.library import Library
from engine.evidence.load import load_sources
from engine.records.workings import Working
from engine.workings.binding import readings
from engine.workings.compute import bound_input, worked_out
from engine.workings.expression import WorkingError

NUMBER = re.compile(
    r"\$?\s*(?P<open>\(\s*)?\$?(?P<digits>\d[\d,]*\.?\d*|\.\d+)(?(open)\s*%?\s*\))\s*(?P<unit>%|million|thousand|billion)?"
)
CONSTANTS = {1, 2, 3, 4, 5, 100}


def passages_of(case, folder):
    rows = ["| " + " | ".join(row) + " |" for row in case["table"]]
    rows.insert(1, "|" + " --- |" * len(case["table"][0]))
    path = folder / "table.md"
    path.write_text("\n".join(rows) + "\n\n" + "\n\n".join(case["paragraphs"]) + "\n", encoding="utf-8")
    return Library(load_sources([str(path)], home=folder).sources).passages()


def spellings(digits, facts):
    """Each way in which a passage gives these digits, as an input that code has checked."""
    found = {}
    for fact in facts:
        for reading in readings(fact):
            value = reading.value / reading.quantity.scale
            scale = reading.scale * reading.quantity.scale
            if abs(value) == digits:
                words = {10**3: "thousand", 10**6: "million", 10**9: "billion"}.get(scale, "")
                unit = " ".join(filter(None, [reading.unit and reading.unit.name, words, reading.rate]))
                for declared in dict.fromkeys(
                    [unit, "USD", "USD thousand", "USD million", "GBP million", "%"]
                ):
                    try:
                        found.setdefault(
                            (value, declared), bound_input("x", f"{value:f}", declared, [fact, *facts])
                        )
                    except WorkingError:
                        continue
    return list(found.values())


def written(question, facts):
    """A working that gives the listed answer, or the reason why there is none."""
    derivation = question["derivation"].replace("[", "(").replace("]", ")")
    matches = list(NUMBER.finditer(derivation))
    numbers = [Decimal(match["digits"].replace(",", "")) for match in matches]
    ways = [spellings(number, facts) for number in numbers]
    bare = [
        n in CONSTANTS
        and not m["unit"]
        and (not way or re.search(r"\)\s*[/*-]\s*$", derivation[: m.start()]) or n == 1)
        for n, m, way in zip(numbers, matches, ways, strict=True)
    ]
    if any(not way and not is_bare for way, is_bare in zip(ways, bare, strict=True)):
        return "a number is in no cell or sentence"
    reason = "units do not agree"
    units = list(dict.fromkeys(each.unit for way in ways for each in way))
    tries = [
        [next((each for each in way if each.unit == unit), way[0] if way else None) for way in ways]
        for unit in units
    ]
    for chosen, brackets_negate in product(tries, (True, False)):
        inputs, parts, end = [], [], 0
        for index, (match, given) in enumerate(zip(matches, chosen, strict=True)):
            term = match["digits"]
            if not bare[index]:
                inputs.append(given.model_copy(update={"name": f"x{index}"}))
                # The derivation writes its own signs, so a cell in brackets enters by its size.
                term = f"abs(x{index})" if Decimal(given.value) < 0 else f"x{index}"
            parts += [
                derivation[end : match.start()],
                f"(-{term})" if match["open"] and brackets_negate else term,
            ]
            end = match.end()
        expression = "".join([*parts, derivation[end:]]).replace("$", "").replace("%", "")
        for unit in dict.fromkeys(
            [*(["%"] if question["scale"] == "percent" else []), *(i.unit for i in inputs), "", "USD"]
        ):
            try:
                working = worked_out(
                    Working(id="W1", label="", expression=expression, value="", unit=unit, inputs=inputs), {}
                )
            except WorkingError as refusal:
                reason = "the derivation is no expression" if "use only" in str(refusal) else reason
                continue
            if agrees(working.value, question["answer"]):
                return working
            reason = "the derivation does not give the listed answer"
    return reason


def agrees(value, answer):
    return abs(Decimal(value) - Decimal(str(answer))) <= Decimal("0.00501")


def altered(number):
    """A near miss: a tenth more, and at least 1."""
    return number + max(abs(number) / 10, Decimal(1)).quantize(Decimal(1))


def in_prose(working, result):
    text = ast.unparse(ast.parse(working.expression))
    for given in working.inputs:
        text = re.sub(rf"abs\({given.name}\)", given.value.lstrip("-"), text)
        text = re.sub(rf"\b{given.name}\b", given.value, text)
    return f"It is {text} = {result:f}."


def main(path):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for line, text in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
            case = json.loads(text)
            facts = passages_of(case, Path(folder))
            for question in case["questions"]:
                counts["derivations"] += 1
                working = written(question, facts)
                if isinstance(working, str):
                    counts[f"not written: {working}"] += 1
                    print(f"line {line}: {question['derivation']} = {question['answer']}: {working}")
                    continue
                answer, values = (
                    Decimal(str(question["answer"])),
                    {i.name: Decimal(i.value) for i in working.inputs},
                )
                counts["give the listed answer"] += 1
                counts["  of which with an assumed count"] += any(not each.fact for each in working.inputs)
                counts["altered result passes in prose"] += not wrong_sums(in_prose(working, altered(answer)))
                counts["right result is flagged in prose"] += bool(wrong_sums(in_prose(working, answer)))
                for given in (each for each in working.inputs if each.fact):
                    fact = next(fact for fact in facts if fact.id == given.fact)
                    for change, value in (
                        ("altered", altered(values[given.name])),
                        ("negated", -values[given.name]),
                    ):
                        counts[f"{change} inputs tried"] += value != values[given.name]
                        try:
                            span = bound_input("x", f"{value:f}", given.unit, [fact]).span
                        except WorkingError:
                            span = None
                        binds = span is not None and value != values[given.name]
                        counts[f"{change} input binds to its cell"] += binds and span == given.span
                        counts[f"{change} input is another cell of its row"] += binds and span != given.span
    for name, count in counts.items():
        print(f"{count:5} {name}")


if __name__ == "__main__":
    main(sys.argv[1])
