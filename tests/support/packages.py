"""Changing the XML inside a zipped office file, to make what a library will not write."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

STRICT = {
    "http://schemas.openxmlformats.org/" + area + "/2006/": f"http://purl.oclc.org/ooxml/{area}/"
    for area in ("spreadsheetml", "presentationml", "drawingml", "officeDocument")
}


def saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def edited(data, replacements):
    with ZipFile(BytesIO(data)) as old, ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            for before, after in replacements.items():
                content = content.replace(before.encode(), after.encode())
            new.writestr(name, content)
    return buffer.getvalue()
