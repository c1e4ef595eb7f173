"""A layout's rows as CSV, for a tracker."""

import csv
import io
import re

from engine.render.layout.base import AnyLayout
from engine.safe import strip_controls

# A spreadsheet that expects semicolons starts a new cell after each one, and a new row on each line.
_FORMULA = re.compile(r"""(?:^\s*|;)(?=["]*[=+\-@＝＋－＠])""", re.MULTILINE)


def write_csv(layout: AnyLayout) -> str:
    rows = layout.rows()
    if trial := layout.warnings("trial"):
        # A tracker takes the first row for the header, and parts the others.
        header, *body = rows
        rows = [[layout.t("warnings"), *header], *([trial[0], *row] for row in body)]
    # Without the byte order mark, Excel reads Chinese in the machine's legacy encoding.
    return "\ufeff" + csv_text(rows)


def csv_text(rows: list[list[str]]) -> str:
    written = io.StringIO()
    csv.writer(written).writerows(
        [_FORMULA.sub(r"\g<0>'", strip_controls(cell)) for cell in row] for row in rows
    )
    return written.getvalue()
