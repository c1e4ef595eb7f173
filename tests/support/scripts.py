"""Replies and briefs that the tests of whole debates share."""

import json
from pathlib import Path

REPO = Path(__file__).parents[2]
SCOPE = ("decide", "--brief", REPO / "samples/scope/brief.yaml", "--json")
PRD = ("prd", "--brief", REPO / "samples/prd/brief.yaml", "--json")
MARCH, JUNE = "Include single sign-on in the March release", "Leave single sign-on for the June release"
MUSTS = [
    "A tool is never reserved by two members for the same day",
    "Members without a smartphone can still reserve at the desk",
]
NOTHING = {"objections": []}


def raising(*objections):
    """A review that raises these: each gives some fields, and the rest are filled."""

    def reply(seen):
        filled = [seen.fill("objections", position=index) for index in range(len(objections))]
        plain = {
            "related": [],
            "severity": "major",
            **dict.fromkeys(filled[0].keys() & {"patch", "asks"}),
            **({"fix_removes": False} if "fix_removes" in filled[0] else {}),
        }
        return {
            "objections": [{**fill, **plain, **given} for fill, given in zip(filled, objections, strict=True)]
        }

    return reply


def answering(action, **edits):
    """Answer every objection alike. Each edit gives its id and the fields that change."""

    def reply(seen):
        answers = {key: {**said, "action": action} for key, said in seen.fill("answers").items()}
        lists = {name: [] for name in seen.schema["properties"] if name != "answers"}
        for name, changes in edits.items():
            item = seen.schema["properties"][name]["items"]["properties"]
            blank = seen.fill(name) | {field: None for field, schema in item.items() if "anyOf" in schema}
            blank |= {"objections": list(answers), **({"facts": []} if "facts" in item else {})}
            lists[name] = [blank | change for change in changes]
        return {"answers": answers, **lists}

    return reply


def contesting(*ids):
    """A review's writer, who rebuts these findings and concedes the rest."""
    return {"contested": [{"id": key, "reason": "The text already says so."} for key in ids]}


def judging(cut=(), regraded=None, ranked=()):
    """A review's arbiter. `regraded` gives severities by id."""
    return {
        "cut": [{"id": key, "reason": "It misreads the text."} for key in cut],
        "regraded": [
            {"id": k, "reason": "On reflection.", "severity": v} for k, v in (regraded or {}).items()
        ],
        "ranked": list(ranked),
    }


def for_each(**fields):
    """Give these fields to every entry of a reply keyed by objection."""
    return lambda seen: {key: entry | fields for key, entry in seen.fill().items()}


def sound_prd(endpoint, modules=2):
    """A team whose outline is sound and whose writer covers the must-haves, with a content reviewer."""

    def outline(seen):
        listed = [
            seen.fill("modules", position=index)
            | {"name": f"Module {index}", "features": [{"name": f"Feature {index}", "priority": "P0"}]}
            | {"depends_on": ["M1"] if index else []}
            for index in range(modules)
        ]
        return {"modules": listed}

    def module(seen):
        first, second = (seen.fill("requirements", position=index) for index in range(2))
        if "covers" in first:
            mine = "Specify module M1," in seen.prompt
            first["covers"], second["covers"] = seen.choices("requirements", "covers") if mine else [], []
        return {"requirements": [first, second]}

    endpoint.on("architect", "modules", outline)
    endpoint.on("writer", "module", module)
    endpoint.on("reviewer", "review", NOTHING)


def in_round_one(endpoint, *objections):
    """Raise these at the first review of the whole draft, and nothing at any other."""
    raised = raising(*objections)
    endpoint.on(
        "reviewer",
        "review",
        lambda seen: None if "only the outline" in seen.prompt else raised(seen),
        times=1,
    )


def parts_of(prd):
    details = [module["detail"] for module in prd["modules"]]
    listed = [part for value in prd.values() if isinstance(value, list) for part in value]
    return {part["id"]: {k: v for k, v in part.items() if k != "detail"} for part in listed + details}


def speakers_of(run_id):
    lines = Path(".moot/runs", run_id, "trace.jsonl").read_text(encoding="utf-8").splitlines()
    turns = [
        event["content"]["turn"] for event in map(json.loads, lines) if event["content"]["type"] == "turn"
    ]
    return [f"{turn['speaker']} {turn['action']}" for turn in turns]
