"""The files among a run's sources that a task may touch."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from engine.records.evidence import VERBATIM_FORMATS, Source

MOST_LISTED = 200
"""Providers limit the size of a schema's enums."""

_PROGRAM = re.compile(
    r"\.(c|cc|clj|cpp|cs|css|dart|erl|exs?|fs|go|groovy|hpp|hs|h|java|jl|[cm]?[jt]sx?|kts?|lua|ml?|php|pl|proto"
    r"|ps1|py|r|rb|rs|scala|scss|sh|sol|sql|svelte|swift|tf|vue|zig)",
    re.IGNORECASE,
)
# Neither a URL, nor the brief, a change or a file's later version, which are sources too.
_FILE_NAME = re.compile(r"(?!https?://).*(\.\w+|[a-z]file)", re.IGNORECASE)


def code_files(sources: Sequence[Source]) -> list[str]:
    """Every text file, provided that some source is a program: its settings and docs change with it."""
    names = [
        source.name
        for source in sources
        if source.format in (*VERBATIM_FORMATS, "html") and _FILE_NAME.fullmatch(source.name)
    ]
    return names if any(_PROGRAM.fullmatch(PurePath(name).suffix) for name in names) else []
