"""`moot record check`."""

import json
from pathlib import Path

import pytest

from engine.log.basis import Basis, Quoted
from engine.log.matching import Evidence
from engine.log.recompute import consequences
from engine.records.evidence import Source, Totalled
from engine.records.workings import BreakEven, Working, WorkingInput
from tests.log.repository import BUILD, BUY, COST, DECIDE, FIRST, PRICE, filed, id_of, ruling, write


def reason(moot, *more):
    checked = moot("record", "check", "--json", *more)
    assert checked.code == len(checked.json["stale"])
    return " ".join(each["reason"] for each in checked.json["stale"])


def test_moving_rewrapping_and_saving_again_change_nothing(moot, endpoint):
    filed(moot, endpoint)
    wrapped = PRICE.replace("'", "’").replace(" search ", "\r\n> search  ").replace("$85,000", "**$85,000**")
    write("notes/vendor.md", f"# Prices\r\n\r\nNew first words.\r\n\r\n> {wrapped}\r\n".encode("utf-16"))
    Path("notes/build.md").unlink()
    write("plans/2027.txt", f"Other things.\n\n{COST}\n")
    asked = len(endpoint.requests)
    assert reason(moot) == ""
    assert len(endpoint.requests) == asked


def test_copies_do_not_hide_a_change(moot, endpoint):
    filed(moot, endpoint, "--out", "report.md", "--out", "report.json", "--out", "report.html")
    write("archive/vendor.md", PRICE)
    write("notes/vendor.md", PRICE.replace("85,000", "85,000,000"))
    Path("notes/build.md").unlink()
    said = reason(moot)
    assert "now says" in said and f'"{COST}" is gone from notes/build.md' in said
    write(FIRST, Path(FIRST).read_text().replace("proposed", "rejected"))
    assert reason(moot) == ""


def test_a_passage_that_moved_and_changed_is_told_from_one_that_was_always_like_it(moot, endpoint):
    write("notes/rival.md", PRICE.replace("85,", "70,"))
    filed(moot, endpoint)
    Path("notes/vendor.md").unlink()
    assert "is gone from notes/vendor.md" in reason(moot)
    write("research/offer.md", now := PRICE.replace("85,", "96,"))
    assert f'research/offer.md:1 now says "{now}"' in reason(moot)
    write("research/other.md", PRICE.replace("85,", "99,"))
    assert "is gone from notes/vendor.md" in reason(moot)


def test_evidence_outside_the_repository_is_unchecked(moot, endpoint, tmp_path, monkeypatch):
    outside = write(tmp_path / "mail/offer.md", PRICE)
    monkeypatch.chdir(write("repo/.git/HEAD", "").parent.parent)
    ruling(endpoint, cites=[PRICE])
    moot(*DECIDE, "-s", outside)
    moot("record", "add", "last")
    outside.unlink()
    checked = moot("record", "check", "--json")
    assert checked.code == 0 and checked.json["unchecked"][0]["reason"].startswith("offer.md is outside")
    assert str(tmp_path) not in "".join(path.read_text() for path in Path("docs/decisions").iterdir())


def test_a_damaged_or_missing_basis_is_named(moot, endpoint):
    beside = filed(moot, endpoint).with_suffix(".moot.json")
    Path(FIRST).rename("docs/decisions/0001-renamed.md")
    write(beside, "<<<<<<< HEAD\n")
    damaged = moot("record", "check")
    assert damaged.code == 2 and f"{beside} cannot be read" in damaged.stderr
    beside.unlink()
    assert "file is missing" in moot("record", "check").stdout


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("It costs $85", "It costs $850"),
        ("It costs $85", "It costs $85,000"),
        ("It costs $85", "It costs €85"),
        ("Growth was 5%", "Growth was -5%"),
        ("It supports SSO.", "It supports SSO on the top plan."),
        ("Latency is < 5 ms", "Latency is > 5 ms"),
        ("报价为每年8万元。", "报价为每年9万元。"),
    ],
)
def test_a_small_change_is_a_change(quote, text):
    assert Evidence(Source(name="a", text=quote)).holds(quote)
    assert not Evidence(Source(name="a", text=text)).holds(quote)


def test_another_row_is_not_a_deleted_rows_new_version():
    def table(*rows):
        return Evidence(Source(name="a.csv", format="csv", text="\n".join(["plan,price", *rows, ""])))

    others = [f"Plan {n},{n}00" for n in range(2, 40)]
    lookalikes = table("Plan 1,100", *others).lookalikes("Plan 1,100")
    assert table(*others).new_version("Plan 1,100", lookalikes) is None
    assert table(*others, "Plan 1,150").new_version("Plan 1,100", lookalikes).quote == "Plan 1,150"
    assert table('"Plan 1";"100"').holds("Plan 1,100")


def costed():
    def total(number, option, fact, quote, figure):
        value, start = figure[1:].replace(",", ""), quote.index(figure)
        given = WorkingInput(
            name="quote", value=value, unit="USD", fact=fact, span=(start, start + len(figure))
        )
        return Working(
            id=f"W{number}", label=f"Cost {number}", option=option, expression="quote * 3",
            value=str(int(value) * 3), unit="USD", inputs=[given], total="cost",
        )  # fmt: skip

    point = BreakEven(
        working="W1", input="quote", value="85000", flips_at="91400", unit="USD", leader=BUY,
        overtaken_by=BUILD, statement="",
    )  # fmt: skip
    return Basis(
        run_id="r", question="?", options=[BUY, BUILD], choice=BUY, verdict="decided", rationale="",
        confidence="high", quotes=[Quoted(id="F1", quote=PRICE, origin="repository", source="a", line=1)],
        workings=[total(1, BUY, "F1", PRICE, "$85,000"), total(2, BUILD, "F2", COST, "$91,400")],
        break_evens=[point],
    )  # fmt: skip


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (
            "$96,000",
            ["now $96,000, past the break-even of $91,400", "Cost 1 is now $288,000", f'{BUILD}" now'],
        ),
        ("$88k", ["now $88,000, short of the break-even of $91,400", f'{BUY}" still leads']),
        ("€96,000", ["was not recomputed"]),
        ("to be agreed", ["was not recomputed"]),
    ],
)
def test_workings_are_recomputed(now, expected):
    said = " ".join(consequences(costed(), {"F1": PRICE.replace("$85,000", now)}))
    assert [each for each in expected if each not in said] == []


def test_a_figure_with_another_period_is_not_recomputed():
    said = consequences(costed(), {"F1": PRICE.replace("$85,000 a year", "$8,000 a month")})
    assert len(said) == 1 and "was not recomputed" in said[0]


def test_new_evidence_is_read_against_the_conditions_as_people_left_them(moot, endpoint):
    record = filed(moot, endpoint)
    top = record.read_text().partition("### What Would Reverse This")[0]
    write(record, top + "### What Would Reverse This\n\n- The vendor is sold.\n- Traffic doubles.\n")
    write("news.md", "Weather is fine.\n\nA rival has bought the vendor.\n")

    def weigh(verdict):
        def reply(seen):
            assert "[C1] The vendor is sold." in seen.prompt
            first = {"reason": "It was bought.", "facts": [id_of(seen, "A rival")], "verdict": verdict}
            return {"C1": first, "C2": {"reason": "Not said.", "facts": [], "verdict": "not_met"}}

        endpoint.on("reviewer", "reversal", reply)

    weigh("met")
    said = reason(moot, "--against", "news.md")
    assert (
        '"The vendor is sold." is met' in said and 'news.md:3 says "A rival has bought the vendor."' in said
    )
    assert "Traffic" not in said
    weigh("not_met")
    write("news.md", "A rival has denied any interest in the vendor.\n")
    assert reason(moot, "--against", "news.md") == ""


BILLS = "service,use,cost\nindex,search,60000\nmail,other,900\nqueries,search,25000\n"


def filed_on_a_total(moot, endpoint):
    write(".git/HEAD", "")
    write("notes/bills.csv", BILLS)
    write("notes/build.md", COST)
    where = [{"column": "use", "test": "is", "value": "search"}]
    lookup = {"tool": "table", "row": "F2", "where": where, "sum": "cost", "by": None}

    def cost(option, value, fact):
        given = {"name": "bill", "value": value, "unit": "USD", "facts": [fact]}
        named = {"name": option.lower(), "label": option, "for_option": option, "purpose": "cost"}
        return {**named, "inputs": [given], "expression": "bill * 2", "unit": "USD"}

    def workings(seen):
        buy, build = id_of(seen, 'Sum of "cost"'), id_of(seen, COST)
        return {"workings": [cost("OPT1", "85000", buy), cost("OPT2", "91400", build)]}

    ruling(endpoint, cites=[COST])
    endpoint.on("writer", "workings", workings)
    endpoint.on("writer", "workings", json.dumps({"lookups": [lookup]}), times=1)
    assert len(moot(*DECIDE, "-s", "notes").json["workings"]) == 2
    assert moot("record", "add", "last").code == 0


def test_a_table_is_totalled_again(moot, endpoint):
    filed_on_a_total(moot, endpoint)
    past = "now $96,000, past the break-even of $91,400"
    write("archive/bills.csv", BILLS)
    for text, expected in [
        (BILLS + "ranking,search,11000\n", past),
        (BILLS.replace("25000", "36000"), past),
        (BILLS.replace("index,search,60000\n", ""), "now $25,000, short of"),
        (BILLS.replace("25000", "TBD"), "can no longer be totalled"),
    ]:
        write("notes/bills.csv", text)
        assert expected in reason(moot)
    write("notes/bills.csv", "cost;use;owner\r\n25000.00;search;Ann\r\n60000.00;search;Bo\r\n5;other;Cy\r\n")
    assert reason(moot) == ""
    Path("notes/bills.csv").unlink()
    Path("archive/bills.csv").rename("costs.csv")
    assert reason(moot) == ""
    write("costs.csv", BILLS + "ranking,search,11000\n")
    assert past in reason(moot)


def test_of_several_tables_the_one_with_its_rows_is_totalled():
    def sheet(*months):
        tables = [f"| team | seats |\n|---|---|\n| Web | {a} |\n| Data | {b} |\n" for a, b in months]
        return Evidence(Source(name="a.md", format="markdown", text="\n".join(tables)))

    rows = sheet((4, 6)).lines[2:4]
    total = sheet((1, 9), (4, 8)).total(Totalled(column="seats"), rows, line=3)
    assert total.quote == 'Sum of "seats": 12'
