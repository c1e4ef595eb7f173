"""A result as a workbook, read as it is stored and as LibreOffice recalculates it."""

import io
import shutil
import subprocess
from decimal import Decimal

import openpyxl
import pytest

from engine.kinds.reports import to_xlsx
from engine.records.workings import Working, WorkingInput
from engine.workings import recomputed
from engine.workings.expression import as_text, evaluate
from tests.support import results

# Each is read or rounded differently by a spreadsheet, if it is copied over as it stands.
AWKWARD = [
    "-a ** 2", "a ** 2 ** 3", "a - (b - a)", "a / (b * a)", "ceil(c * 100)", "floor(b / 10 / c * 7)",
    "ceil(-b)", "floor(-b)", "round(b)", "round(-b)", "round(a / 7, 2)",
    "sum(a, b) * max(a, b) - min(a, abs(-b))", "a ** -b",
]  # fmt: skip


def opened(result, **options):
    return openpyxl.load_workbook(io.BytesIO(to_xlsx(result)), **options)


def rows(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def with_awkward_workings():
    result, values = results.costed_decision(), {"a": Decimal(3), "b": Decimal("2.5"), "c": Decimal("0.07")}
    inputs = [WorkingInput(name=name, value=str(value), unit="") for name, value in values.items()]
    result.workings += [
        Working(
            id=f"W{n}",
            label=text,
            expression=text,
            value=as_text(evaluate(text, values)),
            unit="",
            inputs=inputs,
        )
        for n, text in enumerate(AWKWARD, 6)
    ]
    in_cents = result.workings[2].inputs[1].model_copy(update={"value": "6500", "unit": "cents"})
    result.workings.append(
        Working(id="W99", label="Cents", expression="price", value="6500", unit="cents", inputs=[in_cents])
    )
    return result


def test_an_input_has_one_cell_with_its_source_and_an_assumption_says_so():
    _, *inputs = rows(opened(results.costed_decision())["Inputs"])
    by_name = {row[0]: row[1:] for row in inputs}
    assert len(inputs) == len(by_name) == 8
    assert by_name["years"][:7] == [
        3, "years", "W2, W3", "F5", "The budget is $300,000 over 3 years.", "billing/estimate.md", 3,
    ]  # fmt: skip
    assert by_name["security audit"][:4] == [20000, "USD", "W4", "assumption"]


def test_every_formula_is_stored_with_its_value():
    result = results.costed_decision()
    assert opened(result)["Workings"]["D3"].value == "=D2*'Inputs'!B4/100*'Inputs'!B5"
    stored = opened(result, data_only=True)
    assert [row[3] for row in rows(stored["Workings"])[1:]] == [175000, 78750, 280800, 273750, 305800]
    assert rows(stored["Summary"])[3][:5] == ["Build it ourselves", 273750, "USD", 0, "lowest"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_computes_what_moot_does_also_after_an_input_changes(tmp_path):
    result = with_awkward_workings()
    book = opened(result)  # openpyxl drops the stored values, so each must be calculated anew.
    book.save(tmp_path / "same.xlsx")
    next(row for row in book["Inputs"] if row[0].value == "price")[1].value = 40
    book.save(tmp_path / "changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, "same.xlsx", "changed.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    changed = recomputed(result.workings, "W3", "price", Decimal(40))
    for name, workings in {"same": result.workings, "changed": changed}.items():
        book = openpyxl.load_workbook(tmp_path / "out" / f"{name}.xlsx", data_only=True)
        computed = [row[3] for row in rows(book["Workings"])[1:]]
        assert computed == pytest.approx([float(working.value) for working in workings], rel=1e-12)
    assert rows(book["Summary"])[4][:5] == ["Buy Ledgerly", 197800, "USD", 0, "lowest"]
    assert rows(book["Summary"])[3][3] == 75950


def test_text_is_never_a_formula_or_a_link():
    result = results.costed_decision()
    result.workings[3].label = result.workings[3].option = result.workings[3].inputs[2].unit = "=1+1"
    result.facts[0].quote = result.objections[0].problem = result.brief.text = "{=1+1}"
    result.facts[0].speaker = "https://a.invalid"
    cells = [cell for sheet in opened(result) for row in sheet for cell in row]
    given = [cell for cell in cells if cell.value in ("=1+1", "{=1+1}", "https://a.invalid")]
    assert len(given) == 12
    assert {(cell.data_type, cell.hyperlink) for cell in given} == {("s", None)}
    assert sum(cell.data_type == "f" for cell in cells) == 11


def test_a_result_with_no_workings_says_so_and_holds_its_rows():
    summary = rows(opened(results.decision())["Summary"])
    assert summary[2][0] == "This run computed no figures, so there are no formulas."
    assert ["running cost (weight 3)", "5/5", "1/5", "3/5"] in [row[:4] for row in summary]
    assert [row[0] for row in rows(opened(results.full_prd())["Items"])[:4]] == ["ID", "R1", "R2", "R3"]
