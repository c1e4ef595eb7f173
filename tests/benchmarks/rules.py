"""How long the rules take on a long spec, next to a plain Markdown parse of the same text.

Run with: python tests/benchmarks/rules.py
"""

import time

from markdown_it import MarkdownIt

from engine.checks.load import BUILT_IN, available_checklists, load_checklists
from engine.checks.parse import count_words
from engine.checks.rules import check_document
from engine.records.evidence import Source

WORDS_A_PAGE = 500


def spec(pages):
    cases = "\n".join(path.read_text(encoding="utf-8") for path in sorted(BUILT_IN.glob("cases/core/*.md")))
    return cases * -(-pages * WORDS_A_PAGE // count_words(cases))


def seconds(work, *arguments):
    """Processor time, which other load on the machine disturbs less than it does the clock."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def review(names, text):
    check_document(load_checklists(names), Source(name="spec.md", format="markdown", text=text), "en")


def main():
    for label, names, pages in [
        ("core", ["core"], 100),
        ("core", ["core"], 400),
        ("all eight", list(available_checklists()), 100),
    ]:
        text = spec(pages)
        rules, parse = seconds(review, names, text), seconds(MarkdownIt().enable("table").parse, text)
        print(f"{label:9} {pages} pages: {rules:.2f} s, {rules / parse:.1f} times a Markdown parse")


if __name__ == "__main__":
    main()
