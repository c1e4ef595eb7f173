"""How often search finds a case's decisive lines among 100 times as much irrelevant text.

    python tests/benchmarks/buried.py CASES FILLER...

CASES holds a folder for each case: `sources/`, and `case.json` with `question`, `options` and `decisive`
(a list of `file` and `line`). FILLER is unrelated text, in each language that the cases use.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from engine.evidence.library import Library
from engine.evidence.load import load_sources
from engine.language import detect_language
from engine.records.evidence import Source

BUDGETS = (700, 1500, 12000)
TIMES = 100


def load(*paths):
    return load_sources([str(path) for path in paths], home=Path(".moot")).sources


def filler_by_language(paths):
    filler = {"en": [], "zh": []}
    for fact in Library([source for source in load(*paths) if source.format != "json"]).passages():
        text = " ".join(fact.quote.split())
        if text[0].isalpha() and len(text.encode()) > 50:
            filler[detect_language(text)].append(text)
    return filler


def draw(filler, characters, rng):
    """Consecutive paragraphs, so that the filler keeps to its topics as real text does."""
    at, drawn = rng.randrange(len(filler)), []
    while characters > 0:
        drawn.append(filler[(at + len(drawn)) % len(filler)])
        characters -= len(drawn[-1])
    return drawn


def as_extra_files(sources, filler, rng):
    """Filler files from the size of the case's own to ten times that, with the case's among them."""
    lines = {(s.name, n): n for s in sources for n in range(1, s.text.count("\n") + 2)}
    buried, left = list(sources), TIMES * sum(len(source.text) for source in sources)
    while left > 0:
        text = "\n\n".join(draw(filler, len(rng.choice(sources).text) * rng.randint(1, 10), rng))
        buried.append(Source(name=f"note-{len(buried)}.md", format="markdown", text=text))
        left -= len(text)
    rng.shuffle(buried)
    return buried, lines


def inside(sources, filler, rng, *, scattered):
    """Filler goes around each file's text or, if `scattered`, between all its paragraphs and rows too."""
    buried, moved = [], {}
    for source in sources:
        own = source.text.rstrip("\n").split("\n")
        is_table = source.format == "csv"
        gaps = [int(is_table), len(own)]
        if scattered:
            gaps += [n for n in range(2, len(own)) if is_table or not own[n - 1].strip()]
        lines = []
        for number in range(len(own) + 1):
            if number in gaps:
                for text in draw(filler, TIMES * len(source.text) // len(gaps), rng):
                    row = '"' + text.replace('"', "'") + '"' + ",-" * own[0].count(",")
                    lines += [row] if is_table else ["", text, ""]
            lines += own[number : number + 1]
            moved[source.name, number + 1] = len(lines)
        buried.append(source.model_copy(update={"text": "\n".join(lines)}))
    return buried, moved


LAYOUTS = {
    "in extra files": as_extra_files,
    "around each file's text": lambda *args: inside(*args, scattered=False),
    "between all paragraphs": lambda *args: inside(*args, scattered=True),
}


def missed_lines(library, case, wanted, budget):
    """A line counts as found only if every passage on it was selected."""
    chosen = {fact.id for fact in library.select([case["question"], *case["options"]], budget)}
    missed = []
    for name, line in wanted:
        holders = {fact.id for fact in library.passages(name) if fact.line_start <= line <= fact.line_end}
        if not holders or not holders <= chosen:
            missed.append(f"{Path(name).name}:{line}")
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("filler", nargs="+")
    parser.add_argument("--burials", type=int, default=3, help="seeded burials of each case")
    parser.add_argument("--misses", action="store_true", help="list the lines that were not found")
    args = parser.parse_args()
    filler = filler_by_language(args.filler)
    cases = {path.parent: json.loads(path.read_bytes()) for path in sorted(args.cases.glob("*/case.json"))}
    cases = {folder: case for folder, case in cases.items() if case.get("decisive")}
    found = Counter()
    for folder, case in cases.items():
        sources, language = load(folder / "sources"), detect_language(case["question"])
        if not filler[language]:
            parser.error(f"{folder.name} needs filler in its language ({language})")
        for layout, bury in LAYOUTS.items():
            for seed in range(args.burials):
                buried, moved = bury(sources, filler[language], random.Random(f"{folder.name} {seed}"))
                places = [(str(folder / place["file"]), place["line"]) for place in case["decisive"]]
                wanted, library = [(name, moved[name, line]) for name, line in places], Library(buried)
                for budget in BUDGETS:
                    missed = missed_lines(library, case, wanted, budget)
                    found[layout, budget] += not missed
                    if missed and args.misses:
                        print(f"{folder.name}, {layout}, {budget} tokens: {', '.join(missed)}")
    trials = len(cases) * args.burials
    print(f"Burials with every decisive line selected: {len(cases)} cases, each buried {args.burials} times")
    print(f"{'Filler':<26}" + "".join(f"{f'{budget} tokens':>16}" for budget in BUDGETS))
    for layout in LAYOUTS:
        cells = (f"{found[layout, b]}/{trials} {found[layout, b] / trials:4.0%}" for b in BUDGETS)
        print(f"{layout:<26}" + "".join(f"{cell:>16}" for cell in cells))


if __name__ == "__main__":
    main()
