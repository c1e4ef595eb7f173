"""The findings on a reviewed DOCX, as comments in a copy of that file."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.evidence.formats.word import read_with_origins
from engine.evidence.secrets import masked
from engine.evidence.text import read_bytes
from engine.kinds.review.layout import ReviewLayout, remedies
from engine.kinds.review.word_comments import Comment, with_comments
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.render.labels import Labels
from engine.render.layout.page import DOT

_REPORT = ".report.docx"


def commented_copy(result: BaseResult, documents: Sequence[Source], path: Path) -> bytes | None:
    """None where `path` asks for the report."""
    layout = ReviewLayout.of(result)
    document = _meant(documents, path)
    # Format 1 wrote the report here, and read a DOCX into other lines.
    if document is None or not (layout.product and layout.product.lines):
        return None
    instead = f"`moot show {result.run_id} --out NAME{_REPORT}` writes the report instead."
    if not Path(document.name).is_file():
        raise InputError(f"There is no file {document.name} here to add comments to. {instead}")
    data = read_bytes(Path(document.name))
    source, origins = read_with_origins(data, document.name)
    if masked(source).text != document.text:
        raise InputError(
            f"{document.name} has changed since it was reviewed, so comments could go astray. {instead}"
        )
    t, comments = layout.t, []
    for finding in layout.urgent_first():
        if finding.source == document.name:
            said = [_label(finding, t), finding.problem]
            said += [t(key) + t.colon + text for key, text in remedies(finding, t)]
            comments.append(Comment(said, origins.get(finding.line or 0, []), finding.quote or ""))
        comments += [
            Comment([_label(finding, t), finding.problem], origins.get(mention.line, []), mention.quote)
            for mention in finding.mentions
            if mention.source == document.name
        ]
    return with_comments(data, comments, result.created_at) if comments else data


def _meant(documents: Sequence[Source], path: Path) -> Source | None:
    """The only reviewed DOCX or, of several, the one whose name the path's begins with."""
    files = [document for document in documents if document.name.lower().endswith(".docx")]
    files = [document for document in files if document.format == "docx" and "://" not in document.name]
    if path.name.lower().endswith(_REPORT):
        return None
    if len(files) > 1:
        files = [document for document in files if path.name.startswith(Path(document.name).stem)]
    return max(files, key=lambda document: len(Path(document.name).stem), default=None)


def _label(finding: Objection, t: Labels) -> str:
    return DOT.join([finding.id, t(finding.severity), t.check(finding.check)])
