"""How often search finds a case's decisive lines among 100 times as much irrelevant text.

    python tests/benchmarks/buried.py CASES FILLER...

CASES is a folder of cases as `moot bench` takes them. FILLER is unrelated text, in each language that
the cases use. No model is asked: `moot bench --bury` measures the whole debate.
"""

import argparse
from collections import Counter
from pathlib import Path

from engine.evaluation.bench.burying import LAYOUTS, bury, load_filler
from engine.evaluation.bench.cases import load_cases
from engine.evidence.library import Library

BUDGETS = (700, 1500, 12000)


def missed_lines(library, case, budget):
    """A line counts as found only if every passage on it was selected."""
    chosen = {fact.id for fact in library.select([case.question, *case.options], budget)}
    missed = []
    for name, line in case.decisive:
        holders = {fact.id for fact in library.passages(name) if fact.line_start <= line <= fact.line_end}
        if not holders or not holders <= chosen:
            missed.append(f"{name}:{line}")
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("filler", nargs="+")
    parser.add_argument("--burials", type=int, default=3, help="seeded burials of each case")
    parser.add_argument("--misses", action="store_true", help="list the lines that were not found")
    args = parser.parse_args()
    filler = load_filler(args.filler, home=Path(".moot"))
    cases = [case for case in load_cases(args.cases, home=Path(".moot")) if case.decisive]
    found = Counter()
    for case in cases:
        for layout in LAYOUTS:
            for seed in range(args.burials):
                buried = bury(case, filler, layout, seed)
                library = Library(buried.sources)
                for budget in BUDGETS:
                    missed = missed_lines(library, buried, budget)
                    found[layout, budget] += not missed
                    if missed and args.misses:
                        print(f"{case.name}, {layout}, {budget} tokens: {', '.join(missed)}")
    trials = len(cases) * args.burials
    print(f"Burials with every decisive line selected: {len(cases)} cases, each buried {args.burials} times")
    print(f"{'Filler':<10}" + "".join(f"{f'{budget} tokens':>16}" for budget in BUDGETS))
    for layout in LAYOUTS:
        cells = (f"{found[layout, b]}/{trials} {found[layout, b] / trials:4.0%}" for b in BUDGETS)
        print(f"{layout:<10}" + "".join(f"{cell:>16}" for cell in cells))


if __name__ == "__main__":
    main()
