"""A review and an article."""

from engine.kinds.document.record import Document, Section
from engine.kinds.review.record import Review
from engine.records.brief import Brief
from engine.records.evidence import Coverage
from engine.records.objection import Mention
from tests.support.results.common import SOURCES, fact, objection, result_of, ruled


def review():
    spec = "docs/returns-spec.md"

    def finding(number, check, line, severity, problem, suggestion, *moves, **fields):
        quote = SOURCES[spec].split("\n")[line - 1] if line else None
        target = f"L{line}" if line else "DOC"
        where = {"source": spec, "line": line, "quote": quote}
        return objection(number, check, target, severity, problem, suggestion, *moves, **where, **fields)

    findings = [
        finding(
            1,
            "core.contradiction",
            7,
            "blocker",
            "The return window is 30 days here and 14 days under Policy.",
            "Choose one window and state it once.",
            ("writer", "conceded", "Both cannot hold."),
            ruled("upheld", "The two lines give different limits for the same thing."),
            related_lines=[12],
            mentions=[Mention(source=spec, line=12, quote=SOURCES[spec].split("\n")[11])],
        ),
        finding(
            2,
            "core.placeholder",
            9,
            "major",
            '"TBD" stands where a requirement should be.',
            "Say who prints the label.",
            ruled("upheld", "A rule decided this.", "code"),
            raised_by="code",
            in_baseline=True,
        ),
        finding(
            3,
            "core.vague-term",
            8,
            "minor",
            '"Quickly" sets no limit.',
            "Give the number of working days.",
            ruled("upheld", "No limit appears elsewhere."),
        ),
        finding(
            4,
            "core.missing-non-goals",
            None,
            "major",
            "The document does not say what is out of scope.",
            "Add a section of non-goals.",
            ruled("upheld", "Exchanges could be read as in or out."),
        ),
        finding(
            5,
            "core.unmeasurable-goal",
            4,
            "major",
            "The goal has no measure.",
            "Name a rate and a date.",
            ("writer", "rebutted", "It is the mission line."),
            ruled("overruled", "Targets are kept in the quarterly plan.", "person"),
        ),
    ]
    return result_of(
        "review",
        Brief(text=spec, files=[spec]),
        objections=findings,
        review=Review(
            files=[spec],
            verdict="not_ready",
            score=4,
            checks=[*(item.check for item in findings), "core.undefined-state"],
            strengths=["Each requirement is one short sentence."],
            fixes=["O1", "O2", "O4", "O3"],
        ),
    )


def article():
    sections = {
        "Two members, one tile cutter": "Checking first and writing afterwards leaves a gap, and on a busy "
        "Saturday somebody will fall into it.",
        "Let the database refuse": "An **exclusion constraint** closes the gap:\n\n"
        "```sql\nALTER TABLE loan ADD "
        "EXCLUDE USING gist\n  (tool_id WITH =, days WITH &&);  -- <never> overlaps\n```\n\n"
        "| Approach | Safe under load |\n|---|---|\n| Check, then insert | No |\n| `EXCLUDE` | Yes |",
        "Common mistakes": "- Forgetting the `btree_gist` extension.\n- Counting cancelled loans:\n"
        "  - add a `WHERE` clause\n  - test it\n\n"
        "Then:\n\n1. Catch the violation.\n2. Offer the *next* free day.",
    }
    return result_of(
        "article",
        Brief(text="How to stop double bookings", sources=["notes/library-visits.md"], words=300),
        rounds=1,
        document=Document(
            title="Stop double bookings with one constraint",
            sections=[
                Section(id=f"S{number}", heading=heading, body=body, facts=["F3"] if number == 1 else [])
                for number, (heading, body) in enumerate(sections.items(), 1)
            ],
            background=["Range types can exclude their upper bound."],
        ),
        facts=[fact(3, "notes/library-visits.md", 5)],
        coverage=Coverage(sources=1, passages=5, passages_read=5),
    )
