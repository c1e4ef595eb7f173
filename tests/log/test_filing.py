"""`moot record add`, and reopening what it filed."""

import json
import shutil
import subprocess
from datetime import date
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

from tests.debate import test_workings as costed
from tests.debate.test_lookups import looking, table
from tests.log.repository import BUILD, BUY, COST, DECIDE, FIRST, PRICE, filed, nygard, ruling, write


def git(*arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *who, *arguments], check=True, capture_output=True)


def statuses(moot):
    return [record["status"] for record in moot("record", "list", "--json").json["records"]]


def test_a_colleague_checks_reopens_and_supersedes_from_a_fresh_clone(moot, endpoint, monkeypatch, tmp_path):
    git("init", "first")
    monkeypatch.chdir("first")
    head = Path(".git/HEAD").read_text()
    record = filed(moot, endpoint)
    write(".git/HEAD", head)
    write(record, record.read_text() + "\nAgreed at the offsite.\n")
    assert moot("record", "accept", "1", "--by", "Platform").code == 0
    git("add", ".")
    git("commit", "-m", "Decide")
    git("clone", ".", "../second")
    shutil.rmtree(tmp_path / ".moot")
    monkeypatch.chdir("../second/notes")
    assert moot("record", "check").code == 0

    dearer = PRICE.replace("85,000", "96,000")
    write("vendor.md", f"# Vendor\n\n{dearer}\n")
    checked = moot("record", "check", "--json")
    (stale,) = checked.json["stale"]
    assert (checked.code, stale["number"], stale["path"]) == (1, 1, FIRST)
    assert f'notes/vendor.md:3 now says "{dearer}"' in stale["reason"]

    ruling(endpoint, BUILD, (dearer, COST))
    reopened = moot("revise", f"../{FIRST}", "The vendor raised its price", "--json").json
    assert reopened["decision"]["choice"] == BUILD
    assert (reopened["previous"]["choice"], reopened["previous"]["changed"]) == (BUY, True)
    assert [(p["record"], p["relation"]) for p in reopened["precedents"]] == [(FIRST, "supersedes")]
    before = Path("..", FIRST).read_text().split("\n")
    new = Path("..", moot("record", "add", "last", "--json").json["path"])
    after = Path("..", FIRST).read_text().split("\n")
    assert statuses(moot) == ["superseded", "proposed"]
    assert [line for line in before if line not in after] == ["status: accepted"]
    assert f"Superseded by [ADR-0002]({new.name})" in after
    assert f"Supersedes [ADR-0001]({record.name})" in new.read_text()
    assert moot("record", "check").code == 0
    assert "has been superseded" in moot("revise", FIRST, "Again").stderr


def test_links_and_line_endings_follow_the_teams_records(moot, endpoint):
    old = write("doc/adr/009-old.md", nygard(9, "Old", "Accepted").replace("\n", "\r\n"))
    moot(*DECIDE, "--no-precedent")
    new = Path(moot("record", "add", "last", "--supersedes", "9", "--json").json["path"])
    assert b"\r\nSupersedes [ADR-009](009-old.md)\r\n" in new.read_bytes()
    assert f"Superseded by [ADR-010]({new.name})" in old.read_text()


def test_the_offered_command_accepts_a_second_record_of_one_day(moot, endpoint):
    write(f"docs/adr/{date.today():%Y%m%d}-old.md", nygard(1, "Old", "Rejected"))
    write(
        "docs/adr/template.md", "# Title\n\n| | |\n|-|-|\n| Status | ? |\n\n## Why\n\nSay.\n\n## Decision\n"
    )
    stakes = moot(*DECIDE).json["decision"]["stakes"]
    offered = moot("record", "add", "last").stderr.rpartition(": moot ")[2].split()
    record = Path(moot(*offered, "--json").json["path"]).read_text()
    assert "| Status | accepted |\n" in record and f"## Why\n\n{stakes}\n" in record


def test_the_record_is_madr_and_holds_only_the_quotes(moot, endpoint, tmp_path):
    write("notes/salaries.md", "Nobody cited this line.\n")
    record = filed(moot, endpoint)
    _, front, body = record.read_text().split("---\n", 2)
    assert yaml.safe_load(front) == {"status": "proposed", "date": date.today()}
    assert f'## Decision Outcome\n\nChosen option: "{BUY}", because' in body
    assert "Buy search or build it?" not in body
    committed = body + record.with_suffix(".moot.json").read_text()
    assert not [
        each for each in ("Nobody cited", str(tmp_path), endpoint.url, "scripted") if each in committed
    ]


def test_a_models_text_stays_text(moot, endpoint):
    text = "x\n\n## Status\n\nSuperseded\n---\n<script>a</script> ![i](http://example.com/i.png) [l](x)"
    record = filed(moot, endpoint, rationale=text)
    html = MarkdownIt().render(record.read_text().split("---\n", 2)[2])
    assert not [tag for tag in ("<script", "<img", "<a ", "<h2>Status") if tag in html]
    moot("record", "accept", "1", "--by", "a: b #c", "--by", '"d"\nstatus: rejected')
    front = yaml.safe_load(record.read_text().split("---\n")[1])
    assert (front["status"], front["decision-makers"]) == ("accepted", 'a: b #c, "d" status: rejected')


def test_only_a_finished_decision_is_filed_and_only_once(moot, endpoint):
    filed(moot, endpoint)
    again = moot("record", "add", "last")
    assert again.code == 2 and f"already filed, as {FIRST}" in again.stderr
    moot("review", "notes/vendor.md", "--rules-only")
    assert "is a review, not a decision" in moot("record", "add", "last").stderr
    moot(*DECIDE, "--token-budget", "1")
    assert "has not finished" in moot("record", "add", "last").stderr
    assert statuses(moot) == ["proposed"]


def test_the_teams_numbering_and_template_are_kept(moot, endpoint):
    write("doc/adr/adr-009_old.md", nygard(9, "Old", "Rejected"))
    template = nygard("NUMBER", "TITLE", "STATUS", "What we do.") + "\n## Privacy review\n\nAsk Legal.\n"
    write("doc/adr/templates/template.md", template)
    record = filed(moot, endpoint)
    text = record.read_text()
    assert record == Path("doc/adr/adr-010_buy_the_hosted_search_service.md")
    assert text.startswith(f"# 10. {BUY}\n\nDate: {date.today()}\n\n## Status\n\nProposed\n\n## Context\n")
    sections = [line[3:] for line in text.split("\n") if line.startswith("## ")]
    assert sections == ["Status", "Context", "Decision", "Consequences", "Privacy review"]
    assert "Ask Legal." in text and "What we do." not in text and PRICE in text


def test_a_record_that_moot_did_not_write_is_reopened_and_superseded(moot, endpoint):
    before = "\ufeff" + nygard(4, "Search", "Accepted", "We will run our own index.").replace("\n", "\r\n")
    old = write("doc/adr/0004-search.md", before)
    endpoint.on("writer", "options", {"options": [BUY, BUILD]})
    ruling(endpoint, cites=["We will run our own index."])
    reopened = moot("revise", old, "The index's maintainer has left", "--json").json
    assert reopened["previous"]["choice"] == "We will run our own index."
    new = Path(moot("record", "add", "last", "--json").json["path"])
    assert old.read_bytes() == before.replace("Accepted", f"Superseded by [ADR-0005]({new.name})").encode()
    assert "Supersedes [ADR-0004](0004-search.md)" in new.read_text()


def test_revising_a_filed_run_supersedes_its_record(moot, endpoint):
    filed(moot, endpoint)
    moot("record", "accept", "1")
    moot("revise", "last", "Think again")
    moot("revise", "last", "And once more")
    moot("record", "add", "last")
    assert statuses(moot) == ["superseded", "proposed"]


def test_a_chinese_record_reads_back(moot, endpoint):
    record = filed(moot, endpoint, "--lang", "zh")
    assert "## 决策结果" in record.read_text(encoding="utf-8")
    assert moot("record", "accept", "1", "--json").json["status"] == "accepted"


def test_a_committed_file_cannot_point_at_secrets_or_outside(moot, endpoint, tmp_path, monkeypatch):
    private = write(tmp_path / "private.md", "The private word is quince.\n")
    monkeypatch.chdir(write("repo/.gitignore", "ignored.md\n").parent)
    beside = filed(moot, endpoint).with_suffix(".moot.json")
    for name in (".hidden.md", "ignored.md"):
        write(name, private.read_text())
    Path("link.md").symlink_to(private)
    named = ["../private.md", str(private), "link.md", ".hidden.md", "ignored.md", endpoint.url]
    basis = json.loads(beside.read_text())
    basis["sources"] += named
    basis["quotes"] += [
        {
            "id": "F99",
            "quote": "The private word is unknown.",
            "origin": "repository",
            "source": name,
            "line": 1,
        }
        for name in named
    ]
    write(beside, json.dumps(basis))
    assert "quince" not in moot("record", "check").stdout
    result = moot("revise", FIRST, "Again", "--json").json
    assert result["brief"]["sources"] == ["notes"]


def test_the_context_is_what_was_at_stake(moot, endpoint):
    endpoint.on("arbiter", "record", {"stakes": "The old index fails weekly."})
    assert "Statement\n\nThe old index fails weekly.\n" in filed(moot, endpoint).read_text()


def test_options_change_on_reopening(moot, endpoint):
    filed(moot, endpoint)
    assert "is not an option of that record" in moot("revise", FIRST, "--drop-option", "Wait").stderr
    result = moot("revise", FIRST, "--drop-option", BUILD, "--option", "Wait", "--json").json
    assert result["decision"]["options"] == [BUY, "Wait"]


def test_a_runs_own_workings_are_shown_and_recomputed(moot, endpoint):
    write("notes.md", costed.NOTES)
    endpoint.on("writer", "workings", costed.cost_model)
    endpoint.on("writer", "cases", costed.cases())
    endpoint.on("reviewer", "review", {"objections": []})
    endpoint.on("arbiter", "decide", {"ruling": "OPT1"})
    moot(*costed.DECIDE)
    text = Path(moot("record", "add", "last", "--json").json["path"]).read_text(encoding="utf-8")
    assert "= $72,000 (" in text and "`years` = 3 years" in text and text.count("to $41.67") == 1
    write("notes.md", costed.NOTES.replace("$40", "$46"))
    said = moot("record", "check").stdout
    assert "past the break-even of $41.67" in said and "is now $82,800" in said


def test_a_tables_total_is_an_input_that_the_check_follows(moot, endpoint):
    def model(seen):
        cost = costed.given(seen, "parts", "700", "USD", "Sum of")
        return {"workings": [costed.working("own", "OPT2", "parts", "USD", cost, purpose="cost")]}

    write(".git/HEAD", "")
    write("parts.csv", "Part,Price\nDisk,$300\nRack,$400\n")
    endpoint.on("writer", "workings", model)
    endpoint.on("writer", "workings", looking(table("F2", sum="Price")), times=1)
    endpoint.on("reviewer", "review", {"objections": []})
    endpoint.on("arbiter", "decide", {"ruling": "OPT2"})
    shown = moot("decide", "Which?", "--option", "Rent", "--option", "Own", "-s", "parts.csv").stdout
    totals = shown.partition("Totals that code computed from tables")[2]
    assert "- Own: $700" in shown and "total of parts.csv:2-3" in totals
    moot("record", "add", "last")
    assert moot("record", "check").code == 0
    write("parts.csv", "Part,Price\nDisk,$300\nRack,$900\n")
    checked = moot("record", "check")
    assert checked.code and "is now $1,200 (it was $700)" in checked.stdout
