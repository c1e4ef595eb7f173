"""A scripted small model that answers each task in the words of its prompt."""

import re
from pathlib import Path

import pytest

IDEA = "Send patients appointment reminders by text."
NOTES = """# Practice meeting

Last quarter 14% of appointments were no-shows. Our target is 6% by December.

Reception has 3 desks.

Dr. Osei would like cancelled slots offered to the waiting list.

A patient gets at most 2 reminders for one appointment.

The booking system goes down during its nightly backup.

We tried Pingo, a cheap texting service. It cannot read replies.

Nobody knows what the provider will charge.

We won't do online booking.
"""


def last_line(seen):
    return seen.prompt.strip().split("\n")[-1].split(": ")[-1].rstrip(".?")


def acceptance(seen):
    verb = "refuses" if seen.task == "refusal_test" else "shows"
    return {
        "given": "a patient is booked.",
        "when": seen.schema["properties"]["when"].get("enum", ["the day comes."])[0],
        "then": f"the system {verb} {last_line(seen)}.",
    }


def reworded(seen):
    sentence, change = re.findall(r": (.*)", seen.prompt)
    return {
        "answer": re.sub(r"\d+", re.findall(r"\d+", change)[-1], sentence)
        if re.search(r"\d", change)
        else sentence
    }


def paragraph(seen):
    heading = re.search(r"Section: (.*)", seen.prompt)[1]
    notes = [note for note in re.findall(r"Note: (.*)", seen.prompt) if ". " not in note]
    own = f"{heading} matters to {heading[::-1].lower()} and {heading[1:].upper()}."
    sentences = [own, *notes, own, *["It saves 87% of all calls."] * 3]
    return {"sentences": sentences[: seen.schema["properties"]["sentences"]["maxItems"]]}


REPLIES = {
    "title": {"answer": "Appointment reminders"},
    "persona": {"users": [{"name": "Patient", "needs": "Needs to remember the appointment."}]},
    "goal": {"goal": "Fewer appointments are missed.", "measure": "The share of missed appointments."},
    "non_goal": {"answer": "The first release does not include voice calls."},
    "rival": {
        "name": "Pingo",
        "strengths": "It is a cheap texting service.",
        "weaknesses": "It cannot read replies.",
        "our_difference": "Ours will read replies.",
    },
    "abilities": {"needs": ["Patients are sent appointment reminders.", "Patients can pick a language."]},
    "modules": {"modules": ["Reminders", "Waiting list"]},
    "feature": lambda seen: {"answer": " ".join(last_line(seen).split()[-3:]).capitalize()},
    "responsibility": lambda seen: {"answer": f"Handles {last_line(seen)}."},
    "usage": {"answer": "It helps patients to turn up."},
    "requirement": lambda seen: {"answer": f"The system must ensure {last_line(seen).replace('Dr.', 'Dr')}."},
    "refusal_test": acceptance,
    "behaviour_test": acceptance,
    "product_risk": lambda seen: {
        "risk": f"Reminders stall as {last_line(seen)}.",
        "mitigation": "Queue them.",
    },
    "open_question": lambda seen: {"answer": f"Should {last_line(seen)} daily, or weekly?"},
    "entities": {"records": [{"name": "Reminder", "fields": ["id: number", "sent: time"]}]},
    "prd_summary": {
        "what": "This sends patients appointment reminders by text.",
        "why": "It aims to cut no-shows.",
    },
    "what_if": lambda seen: {"answer": f"What if {' '.join(last_line(seen).split()[-4:])} overruns?"},
    "handle": lambda seen: {"answer": f"If {last_line(seen).removeprefix('What if ')}, reception is paged."},
    "covered": lambda seen: {
        "answer": "Reception is paged, so yes." if "paged" in seen.prompt else "Nothing is said of it, so no."
    },
    "reword": reworded,
    "headings": {"headings": ["Timing", "Wording", "Consent"]},
    "section": paragraph,
    "reader_question": lambda seen: {"answer": f"How is it with {seen.prompt.split()[0]}?"},
    "clarify": lambda seen: {"answer": f"Reception is paged and {last_line(seen).removeprefix('How ')}."},
}


@pytest.fixture(autouse=True)
def small_model(endpoint):
    Path("moot.toml").write_text('[profiles."custom:scripted"]\nsmall = true\ncontext_tokens = 4096\n')
    Path("notes.md").write_text(NOTES)
    for task, reply in REPLIES.items():
        endpoint.on(None, task, reply)


@pytest.fixture
def prd(moot):
    def run(*arguments):
        outcome = moot("prd", IDEA, "--source", "notes.md", "--json", *arguments)
        assert outcome.code == 0, outcome.stderr
        return outcome.json

    return run
