"""Small DOCX and ODT files from their XML, and what a reader made of a file."""

import zipfile
from io import BytesIO

OFFICE = "http://schemas.openxmlformats.org"
_WORD_NAMESPACES = {
    "w": f"{OFFICE}/wordprocessingml/2006/main",
    "r": f"{OFFICE}/officeDocument/2006/relationships",
    "m": f"{OFFICE}/officeDocument/2006/math",
    "mc": f"{OFFICE}/markup-compatibility/2006",
    "wp": f"{OFFICE}/drawingml/2006/wordprocessingDrawing",
    "a": f"{OFFICE}/drawingml/2006/main",
    "c": f"{OFFICE}/drawingml/2006/chart",
    "o": "urn:schemas-microsoft-com:office:office",
}
_ODF_PREFIXES = ["office", "text", "style", "table", "fo", "svg", "form", "xlink", "chart"]
_ODF_NAMESPACES = {prefix: f"urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0" for prefix in _ODF_PREFIXES}
_ODF_NAMESPACES["draw"] = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"


def zipped(members):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def _root(tag, namespaces, content):
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in namespaces.items())
    return f"<{tag} {declared}>{content}</{tag}>"


def docx_members(body, **parts):
    """Each part's name is also its relationship's id and type."""

    def links(targets):
        kind = _WORD_NAMESPACES["r"]
        found = (f'<Relationship Id="{key}" Type="{kind}/{key}" Target="{path}"/>' for key, path in targets)
        return f"<Relationships>{''.join(found)}</Relationships>"

    return {
        "_rels/.rels": links([("officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": links((key, f"{key}.xml") for key in parts),
        "word/document.xml": _root("w:document", _WORD_NAMESPACES, f"<w:body>{body}</w:body>"),
        **{f"word/{key}.xml": _root(f"w:{key}", _WORD_NAMESPACES, xml) for key, xml in parts.items()},
    }


def odf_xml(content):
    return _root("office:document", _ODF_NAMESPACES, content)


def lines(source):
    return [line for line in source.text.split("\n") if line]


def headings(source):
    return [(source.text.split("\n")[line - 1], level) for line, level in source.headings]


def omissions(source):
    return [(omission.cause, omission.place) for omission in source.omissions]
