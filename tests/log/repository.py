"""A scratch repository in the working directory, and a decision in it."""

import re
from pathlib import Path

from tests.support.scripts import NOTHING

BUY, BUILD = "Buy the hosted search service", "Build search ourselves"
PRICE = "The vendor's quote for hosted search is $85,000 a year."
COST = "Building search ourselves would cost $91,400 a year."
FIRST = "docs/decisions/0001-buy-the-hosted-search-service.md"
DECIDE = ("decide", "Buy search or build it?", "--option", BUY, "--option", BUILD, "--json")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(path)


def nygard(number, title, status, decision="We will do so."):
    return (
        f"# {number}. {title}\n\nDate: 2021-03-04\n\n## Status\n\n{status}\n\n## Context\n\nWe had to choose."
        f"\n\n## Decision\n\n{decision}\n\n## Consequences\n\nSome.\n"
    )


def id_of(seen, words):
    """The id of the passage with these words, as the prompt shows it."""
    return re.search(rf"\[([FP]\d+)\][^\n]*{re.escape(words)}", seen.prompt)[1]


def ruling(endpoint, choice=BUY, cites=(PRICE, COST), **fields):
    """Every seat cites these passages, and the arbiter chooses `choice`."""

    def cited(seen):
        return [id_of(seen, words) for words in cites]

    def decide(seen):
        option = re.search(rf"\[(OPT\d+)\][^\n]*{re.escape(choice)}", seen.prompt)[1]
        return {"ruling": option, "facts": cited(seen), **fields}

    endpoint.on("researcher", "research", lambda seen: {"facts": cited(seen)})
    endpoint.on("reviewer", "review", NOTHING)
    endpoint.on("arbiter", "decide", decide)


def filed(moot, endpoint, *more, **fields):
    write(".git/HEAD", "")
    write("notes/vendor.md", f"# Vendor\n\n{PRICE}\n")
    write("notes/build.md", f"# Estimate\n\n{COST}\n")
    ruling(endpoint, **fields)
    assert moot(*DECIDE, "-s", "notes", *more).code == 0
    added = moot("record", "add", "last", "--json")
    assert added.code == 0, added.stderr
    return Path(added.json["path"])
