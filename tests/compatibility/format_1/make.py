"""Made the files beside it. It runs only against commit ff5042a: see README.md."""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path

import docx
import openpyxl
from tests.small_drafts.conftest import REPLIES

import cli
from engine.evidence.library import Library
from engine.records.transcript import fold
from engine.runs.store import Run
from tests.support.endpoint import Endpoint, http_error
from tests.support.scripts import REPO, answering, in_round_one, raising, sound_prd

HERE = Path(__file__).resolve().parent
EDIT = "A member cancels a reservation from the confirmation message."
FILES = {
    "sources/notes.md": "# Export\n\nA licence costs $4,000 a year. Support is extra.\n\n## Building\n\n"
    "- Building takes six weeks.\n- Dr. Ito can start on 3 May.\n\n"
    "| Plan | Seats |\n|---|---|\n| Team | 12 |\n",
    "sources/costs.csv": 'item,cost\nLicence,4000\n"Support, yearly",900\n',
    "sources/usage.json": '{"exports": {"monthly": 1187, "failed": 31}, "formats": ["csv", "xlsx"]}\n',
    "sources/call.txt": "The vendor may raise its price\nnext spring. Nobody has asked why.\n",
    "sources/page.html": "<h1>Vendor</h1><p>Uptime was 99.5% last year.</p><ul><li>No refunds.</li></ul>",
    "sources/guide.rst": "Limits\n======\n\nAn export holds 80,000 rows at most.\n",
    "jobs.jsonl": '{"kind": "decision", "question": "Rent or own?", "options": ["Rent", "Own"], '
    '"sources": ["sources/notes.md"]}\n',
    "moot.toml": 'model = "custom:scripted"\nconcurrency = 4\n\n[prices."custom:scripted"]\ninput = 0.4\n'
    'output = 1.2\ncached_input = 0.08\n\n[endpoints.lab]\nbase_url = "http://127.0.0.1:9/v1"\n'
    'context_tokens = 32768\n\n[profiles."custom:x"]\ncontext_tokens = 8192\ntasks_per_call = 1\n'
    "small = true\nenglish_only = true\n",
    "moot/roles/writer.yaml": "persona: You write for a tool library.\ntemperature: 0.2\n",
    "moot/checklists/support.yaml": "extends: core\nstance: You run customer support.\n"
    "incentive: You are credited for each objection that stands.\ndrop: [unsourced-figure]\nchecks:\n"
    "  - id: dead-end\n    question: Can a customer reach an error with no word on what to do next?\n"
    "    severity: major\n    examples:\n      fires: ['If the code is wrong, the page shows \"Error\".']\n"
    "  - id: vague-term\n    rule:\n      add_terms: [frictionless]\n      remove_terms: [modern]\n",
}
JOBS = {
    "decision": ["decide", "Buy or build?", "--option", "Buy", "--option", "Build", "-s", "sources",
                 "--criterion", "cost=2", "--criterion", "speed=1", "--must", "Costs under $5,000 a year"],
    "prd": ["prd", "Let members book tools", "--must", "Works at the desk", "-s", "sources/notes.md"],
    "document": ["write", "article", "Exports", "--words", "300", "-s", "sources/notes.md"],
    "review": ["review", "spec.md", "-c", "support", "-s", "sources/notes.md"],
}  # fmt: skip
runs = {}


def moot(*arguments):
    sys.argv = ["moot", *arguments]
    with redirect_stdout(StringIO()) as printed, suppress(SystemExit):
        cli.main()
    return printed.getvalue()


def keep(name, *arguments, status="complete"):
    result = json.loads(moot(*arguments, "--json"))
    assert result["status"] == status, (name, result["error"])
    runs[name] = result["run_id"]
    return result


def script(endpoint, kind=None):
    endpoint.reset()
    if kind == "small":
        for task, reply in REPLIES.items():
            endpoint.on(None, task, reply)
    if kind == "prd":
        sound_prd(endpoint)
        in_round_one(endpoint, {"target": "R1"}, {"target": "R3"})


def kill(name, after):
    """Cut the folder back to what a kill leaves: the trace is append-only, and a result is saved last."""
    folder = Path(".moot/runs", runs[name])
    lines = (folder / "trace.jsonl").read_bytes().splitlines(keepends=True)
    contents = [json.loads(line)["content"] for line in lines]
    turns = [number for number, content in enumerate(contents) if content["type"] == "turn"]
    paid = [number for number in turns if contents[number - 1]["type"] == "call"]
    middle = paid[len(paid) // 2]
    torn = lines[middle + 1][:40] if after == "turn" else b""
    (folder / "trace.jsonl").write_bytes(b"".join(lines[: middle + (after == "turn")]) + torn)
    for result in folder.glob("result.*"):
        result.unlink()


def write_project():
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    shutil.copy(REPO / "samples/review/gift-returns.md", "spec.md")
    shutil.copytree(REPO / "samples/risk-zh", "zh")
    memo = docx.Document()
    memo.add_heading("Memo", 1)
    memo.add_paragraph("Legal has cleared the licence. It renews each March.")
    memo.save("sources/memo.docx")
    book = openpyxl.Workbook()
    for row in (["Team", "Hours"], ["Billing", 240], ["Support", 35]):
        book.active.append(row)
    book.save("sources/hours.xlsx")
    Path("every-task/roles").mkdir(parents=True)
    for path in (REPO / "roles").glob("*.yaml"):
        shutil.copy(path, "every-task/roles")


def edit_exports(name, sentence):
    Path("edited").mkdir(exist_ok=True)
    text, word = Path(f"edited/{name}.md"), f"edited/{name}.docx"
    moot("show", runs[name], "--out", str(text), "--out", word)
    assert sentence in text.read_text()
    text.write_text(text.read_text().replace(sentence, EDIT, 1))
    document = docx.Document(word)
    run = next(run for paragraph in document.paragraphs for run in paragraph.runs if sentence in run.text)
    run.text = run.text.replace(sentence, EDIT)
    document.save(word)


def make_runs(endpoint):
    results = {}
    for kind, job in JOBS.items():
        for small, model in (("", []), ("small-", ["-m", "custom:x"])):
            for ending in ("", "-between-turns") if small else ("", "-between-turns", "-mid-turn"):
                script(endpoint, "small" if small else kind)
                results[small + kind + ending] = keep(small + kind + ending, *job, *model)
                if ending:
                    kill(small + kind + ending, "turn" if ending == "-between-turns" else "call")
    script(endpoint)
    keep("small-decision-mid-turn", *JOBS["decision"], "-m", "custom:x")
    kill("small-decision-mid-turn", "call")
    keep("chinese", "decide", "--brief", "zh/brief.yaml")
    keep("open-question", "decide", "How should we export?", "-s", "sources/notes.md", "--mode", "pipeline")
    keep("single", *JOBS["prd"], "--mode", "single")
    keep("rules-only", "review", "spec.md", "--rules-only")
    keep("decision-revised", "revise", runs["decision"], "The licence doubles", "--option", "Wait")
    keep("overruled", "overrule", runs["decision"], "O1", "--reason", "Legal has agreed.")
    Path("baseline.json").write_text(json.dumps(results["review"], indent=2, ensure_ascii=False) + "\n")
    keep("review-overruled", "overrule", runs["review"], "O1", "--reason", "Agreed with support.")
    keep("review-baseline", *JOBS["review"], "--baseline", "baseline.json")
    endpoint.on("arbiter", reply=http_error(400))
    keep("failed", *JOBS["decision"], status="incomplete")
    runs["batch"] = json.loads(moot("batch", "jobs.jsonl"))["run_id"]
    script(endpoint, "prd")
    keep("prd-from", "prd", "Export invoices", "--from", runs["decision"])
    edit_exports("prd", results["prd"]["prd"]["requirements"][0]["statement"])
    edit_exports("document", results["document"]["document"]["sections"][0]["body"].split(".")[0] + ".")
    script(endpoint)
    sound_prd(endpoint)
    keep("prd-revised", "revise", runs["prd"], "Loans last 14 days", "--edited", "edited/prd.md",
         "--must", "Works offline", "-s", "sources/call.txt")  # fmt: skip
    script(endpoint)
    sound_prd(endpoint)
    endpoint.on("reviewer", "review", raising({"target": "M1"}), times=1)
    endpoint.on("architect", "answer", answering("rebut"))
    os.environ["MOOT_PROJECT_DIR"] = "every-task"
    keep("every-task", *JOBS["prd"], "--data-model")
    del os.environ["MOOT_PROJECT_DIR"]
    script(endpoint)
    sys.stdin = Terminal("f\nThe auditor is away. She returns in May.\ng\ng\ng\n")
    keep("interactive", *JOBS["decision"], "--interactive")


class Terminal(StringIO):
    def isatty(self):
        return True


def dump(name, value):
    (HERE / "expected" / name).write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def record_expectations():
    (HERE / "expected").mkdir()
    passages = {}
    for name, run_id in runs.items():
        run = Run(Path(".moot/runs", run_id))
        library = Library([*run.inputs().sources, *fold(run.turns()).sources])
        passages[name] = {fact.id: fact.quote for fact in library.passages()}
    dump("names.json", runs)
    dump("passages.json", passages)
    views = {
        "runs": ["runs", "--json"],
        "trace": ["trace", runs["decision"], "--json"],
        "trace-event": ["trace", runs["decision"], "--event", "2", "--json"],
        "trace-at": ["trace", runs["prd"], "--at", "20", "--json"],
        "trace-audit": ["trace", runs["prd-revised"], "--audit", "--json"],
        "diff": ["diff", runs["prd"], "--json"],
        "diff-prds": ["diff", runs["prd"], runs["prd-revised"], "--json"],
        "diff-decisions": ["diff", runs["decision"], runs["decision-revised"], "--json"],
        "diff-reviews": ["diff", runs["review"], runs["review-overruled"], "--json"],
        "schema": ["schema"],
    }
    dump("views.json", {name: {"arguments": a, "output": json.loads(moot(*a))} for name, a in views.items()})


with tempfile.TemporaryDirectory() as folder, Endpoint() as server:
    os.chdir(folder)
    os.environ["MOOT_BASE_URL"] = server.url
    write_project()
    make_runs(server)
    record_expectations()
    with tarfile.open(HERE / "home.tar.xz", "w:xz") as archive:
        archive.add(".moot", filter=lambda entry: entry.replace(uname="", gname="", deep=False))
    shutil.rmtree(".moot")
    shutil.copytree(".", HERE / "project")
