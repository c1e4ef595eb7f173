"""How often search returns all the evidence for a question, by words alone and with meaning.

    python tests/benchmarks/retrieval.py PATH

PATH holds corpus.jsonl (`file`, `paragraphs`) and questions.jsonl (`question`, `file`, `evidence`).
Pages are joined ten to a file, in a seeded random order, each under its name as a heading.
"""

import argparse
import json
import random
from pathlib import Path

from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.records.evidence import Source


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def joined(pages, per_file):
    """The sources, and the source and line of each page's paragraphs."""
    pages = random.Random(0).sample(pages, len(pages))
    sources, places = [], {}
    for start in range(0, len(pages), per_file):
        name, lines = f"pages-{start // per_file}.md", []
        for page in pages[start : start + per_file]:
            lines += [f"# {Path(page['file']).stem.replace('-', ' ')}", ""]
            for paragraph in page["paragraphs"]:
                places[page["file"], paragraph] = name, len(lines) + 1
                lines += [" ".join(paragraph.split()), ""]
        sources.append(Source(name=name, format="markdown", text="\n".join(lines)))
    return sources, places


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--budget", type=int, default=4000)
    parser.add_argument("--per-file", type=int, default=10)
    args = parser.parse_args()
    sources, places = joined(rows(args.path / "corpus.jsonl"), args.per_file)
    library, questions = Library(sources), rows(args.path / "questions.jsonl")
    holders = {}
    for fact in library.passages():
        for line in range(fact.line_start, fact.line_end + 1):
            holders.setdefault((fact.source, line), set()).add(fact.id)
    print(f"Questions with all their evidence within {args.budget:,} tokens, of {library.tokens:,}")
    for label, meaning in (("words and meaning", Meaning(print)), ("words", None)):
        found = []
        for asked in questions:
            chosen = {fact.id for fact in library.select([asked["question"]], args.budget, meaning)}
            found.append(all(holders[places[asked["file"], line]] <= chosen for line in asked["evidence"]))
        halves = {"even": found[::2], "odd": found[1::2], "all": found}
        print(f"{label:<20}" + "  ".join(f"{name} {sum(f) / len(f):.1%}" for name, f in halves.items()))
        print(*(meaning.warnings if meaning else []), sep="\n", end="")


if __name__ == "__main__":
    main()
