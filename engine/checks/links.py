"""Which of a document's relative links lead to no file. It is settled once, before the run is frozen."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from engine.checks.parse import parse
from engine.records.evidence import Source

_ELSEWHERE = re.compile(
    r"[a-z][a-z0-9+.-]*:|[/\\~]|www\.|[^/]*@|[\w-]+\.(?:com|org|net|io|cn)(?:/|$)|.*[{$]", re.I
)
"""An address, a path from some site's root, or a template's variable."""
_ON_THE_HOST = re.compile(r"(?:\.\./)+(?:-/)?(?:issues|pulls?|merge_requests|wiki|releases|commit|actions)\b")


def file_of(target: str) -> str:
    """The relative path in a link, or nothing if it has none."""
    path = re.split(r"[#?]", target)[0]
    return "" if _ELSEWHERE.match(path) or _ON_THE_HOST.match(path) else unquote(path)


def with_dead_links(document: Source) -> Source:
    if document.format != "markdown" or not _is_there(Path(document.name)):
        return document
    folder = Path(document.name).resolve().parent
    paths = dict.fromkeys(file_of(link.target) for link in parse(document).links)
    dead = [path for path in paths if path and not _exists(folder, path)]
    return document.model_copy(update={"dead_links": dead})


def _is_there(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110, since `Path.exists` raises on a name that is too long


def _exists(folder: Path, path: str) -> bool:
    # Wikis and site generators link to `page.md` as `page`, `page/` or `page.html`.
    page = path.rstrip("/").removesuffix(".html") + ".md"
    return any(_is_there(folder / name.replace("\\", "/")) for name in (path, page))
