"""How much of a tuning result is the luck of the split: tunes `core`'s rules once for each seed.

Run with: python tests/benchmarks/tuning.py CASES.jsonl [FIRST_SEED COUNT]
"""

import asyncio
import sys
from pathlib import Path
from statistics import mean, stdev

from engine.checks.load import load_checklist
from engine.evaluation.stances.cases import load_cases
from engine.evaluation.stances.tune import tune

CHECK = "vague-term"


def main(path, first=0, count=20):
    core, cases = load_checklist("core"), load_cases([path], CHECK)
    seeds = range(first, first + count)
    tests = [asyncio.run(tune(core, cases, [CHECK], None, seed, print))[1].test for seed in seeds]
    for when in ("before", "after"):
        scores = [getattr(test, when).f1 or 0 for test in tests]
        print(
            f"{when:6} F1 on {tests[0].cases} unseen cases: mean {mean(scores):.3f}, SD {stdev(scores):.3f}, "
            f"{min(scores):.2f} to {max(scores):.2f}; seed {first}: {scores[0]:.2f}; "
            f"at least 0.70 in {sum(score >= 0.7 for score in scores)} of {len(scores)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
