"""Hides a case's sources in 100 times as much unrelated text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from engine.errors import InputError
from engine.evaluation.bench.cases import Case
from engine.evidence.library import Library
from engine.evidence.load import load_sources
from engine.language import detect_language, language_name
from engine.records.evidence import Source

TIMES = 100
_SHORTEST_PARAGRAPH_BYTES = 50


def load_filler(paths: Sequence[str], *, home: Path) -> dict[str, list[str]]:
    """Paragraphs of prose, by language."""
    filler: dict[str, list[str]] = {}
    sources = [source for source in load_sources(paths, home=home).sources if source.format != "json"]
    for fact in Library(sources).passages():
        text = " ".join(fact.quote.split())
        if text[0].isalpha() and len(text.encode()) > _SHORTEST_PARAGRAPH_BYTES:
            filler.setdefault(detect_language(text), []).append(text)
    return filler


def bury(case: Case, filler: dict[str, list[str]], layout: str, seed: int = 0) -> Case:
    if case.language not in filler:
        raise InputError(
            f"{case.name} needs filler in {language_name(case.language)}. Add some, or use --lang."
        )
    return LAYOUTS[layout](case, filler[case.language], Random(f"{case.name} {seed}"))


def _draw(filler: Sequence[str], characters: int, rng: Random) -> list[str]:
    """Consecutive paragraphs, so that the filler keeps to its topics as real text does."""
    at = rng.randrange(len(filler))
    drawn: list[str] = []
    while characters > 0:
        drawn.append(filler[(at + len(drawn)) % len(filler)])
        characters -= len(drawn[-1])
    return drawn


def _as_extra_files(case: Case, filler: Sequence[str], rng: Random) -> Case:
    """Filler files from the size of the case's own to ten times that, with the case's among them."""
    buried, left = list(case.sources), TIMES * sum(len(source.text) for source in case.sources)
    while left > 0:
        text = "\n\n".join(_draw(filler, len(rng.choice(case.sources).text) * rng.randint(1, 10), rng))
        buried.append(Source(name=f"note-{len(buried)}.md", format="markdown", text=text))
        left -= len(text)
    rng.shuffle(buried)
    return replace(case, sources=buried)


def _inside(case: Case, filler: Sequence[str], rng: Random, *, scattered: bool) -> Case:
    """Filler goes around each file's text or, if `scattered`, between all its paragraphs and rows too."""
    buried, moved = [], {}
    for source in case.sources:
        own = source.text.rstrip("\n").split("\n")
        is_table = source.format == "csv"
        gaps = [int(is_table), len(own)]
        if scattered:
            gaps += [n for n in range(2, len(own)) if is_table or not own[n - 1].strip()]
        lines: list[str] = []
        for number in range(len(own) + 1):
            if number in gaps:
                for text in _draw(filler, TIMES * len(source.text) // len(gaps), rng):
                    row = '"' + text.replace('"', "'") + '"' + ",-" * own[0].count(",")
                    lines += [row] if is_table else ["", text, ""]
            lines += own[number : number + 1]
            moved[source.name, number + 1] = len(lines)
        buried.append(source.model_copy(update={"text": "\n".join(lines)}))
    return replace(case, sources=buried, decisive=[(name, moved[name, line]) for name, line in case.decisive])


LAYOUTS: dict[str, Callable[[Case, Sequence[str], Random], Case]] = {
    "files": _as_extra_files,
    "around": partial(_inside, scattered=False),
    "between": partial(_inside, scattered=True),
}
