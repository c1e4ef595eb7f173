"""Small jobs to break, and what must be the same however they came to their end."""

import json
from pathlib import Path

NOTES = """# Depot notes

The scanner rollout needs nine weeks of work.

The carrier contract starts in six weeks.
"""
SPEC = """# Parcel scanning

Drivers scan each parcel when they load the van.

A parcel that is not scanned stays at the depot.
"""
_QUIET = ("-s", "notes.md", "--json", "-q")
JOBS = {
    "decision": ("decide", "Roll out the scanners now?", "--option", "Now", "--option", "Later", *_QUIET),
    "prd": ("prd", "Let drivers scan parcels", "--rounds", "1", *_QUIET),
    "review": ("review", "spec.md", "--fail-on", "never", *_QUIET),
}
DECIDE = JOBS["decision"]
RESUME = ("resume", "last", "--json", "-q")


def substance(result):
    """A result without its id, its clock and its bill."""
    return {name: value for name, value in result.items() if name not in ("run_id", "created_at", "usage")}


def newest_trace():
    return max(Path(".moot/runs").glob("*/trace.jsonl"), key=lambda path: path.stat().st_mtime_ns)


def recorded_calls(lines):
    return sum(json.loads(line)["content"]["type"] == "call" for line in lines)
