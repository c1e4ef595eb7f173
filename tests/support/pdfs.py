"""Small PDFs, written operator by operator. The font is Courier, whose letters are 0.6 of its size wide."""

PICTURE = "q 300 0 0 200 72 300 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
_CHINESE = (
    "/Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/{encoding}/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/{name}"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 0>>"
    "/FontDescriptor<</Type/FontDescriptor/FontName/{name}/Flags 6>>>>]"
)
_FONTS = {
    "F": "/Type/Font/Subtype/Type1/BaseFont/Courier",
    "Symbol": "/Type/Font/Subtype/Type1/BaseFont/Symbol",
    "Dingbats": "/Type/Font/Subtype/Type1/BaseFont/ZapfDingbats",
    "Wingdings": "/Type/Font/Subtype/TrueType/BaseFont/Wingdings-Regular/Encoding/WinAnsiEncoding",
    "Song": _CHINESE.format(name="STSong-Light", encoding="UniGB-UCS2-H", ordering="GB1"),
    "Unmapped": _CHINESE.format(name="House", encoding="Identity-H", ordering="Identity"),
}


def text(y, words, *, x=72, size=10, font="F", state=""):
    string = f"<{words.hex()}>" if isinstance(words, bytes) else f"({words})"
    return f"q BT {state} /{font} {size} Tf {x} {y} Td {string} Tj ET Q"


def rule(x1, y1, x2, y2):
    return f"{x1} {y1} m {x2} {y2} l S"


def cells(rows, xs, top=700, step=20):
    return [
        text(top - step * number, cell, x=x + 4)
        for number, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
        if cell
    ]


def grid(xs, ys):
    return [rule(x, ys[0], x, ys[-1]) for x in xs] + [rule(xs[0], y, xs[-1], y) for y in ys]


def pdf(*pages, annotations=(), trailer="", page_keys=""):
    """Each page is a list of operators. The annotations stand on the first."""
    fonts = "".join(f"/{name}<<{font}>>" for name, font in _FONTS.items())
    objects = ["", "", *(f"<</Type/Annot{annotation}>>" for annotation in annotations)]
    added = " ".join(f"{number} 0 R" for number in range(3, len(objects) + 1))
    kids = []
    for page in pages:
        content = "\n".join(page)
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>{page_keys}"
            f"/Annots[{'' if kids else added}]/Contents {len(objects)} 0 R>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[0] = f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{added}]>>>>"
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(kids)}]>>"
    body = "".join(f"{number} 0 obj\n{entry}\nendobj\n" for number, entry in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")
