"""Objections as SARIF 2.1.0, in the subset that GitHub code scanning reads."""

import hashlib
import json
import re
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from engine.evidence.secrets import MASK
from engine.records.base import Severity
from engine.records.evidence import BRIEF_SOURCE, VERBATIM_FORMATS
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.render.labels import Labels
from engine.render.layout.base import AnyLayout
from engine.render.patches import UnusablePatchError, edit_of, edited
from engine.render.phrases import relative_path, shorten
from engine.safe import one_line, strip_controls

_LEVELS: dict[Severity, str] = {"blocker": "error", "major": "warning", "minor": "note"}


def write_sarif(layout: AnyLayout, inputs: Inputs) -> str:
    result = layout.result
    # GitHub ignores `suppressions`, so a finding that was set aside would stay open if it were listed.
    findings = [item for item in result.objections if item.outcome in ("upheld", "open")]
    names = list(dict.fromkeys([*layout.checks(), *(finding.check for finding in findings)]))
    seen: Counter[str] = Counter()
    texts = {each.name: each.text.split("\n") for each in inputs.documents if each.format in VERBATIM_FORMATS}
    results = []
    for finding in sorted(findings, key=lambda item: (item.source or "", item.line or 0)):
        digest = _fingerprint(finding)
        seen[digest] += 1  # The same words can break the same check twice in one file.
        results.append(
            _result(finding, result)
            | _fixes(finding, texts)
            | {
                "ruleIndex": names.index(finding.check),
                "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
            }
        )
    notices = [("error", result.error)] if result.error else []
    notices += [("warning", warning) for warning in result.warnings]
    run = {
        "tool": {"driver": {"name": "Moot", "version": version("moot"), "rules": _rules(names, inputs)}},
        "invocations": [
            {
                "executionSuccessful": result.status == "complete",
                "toolExecutionNotifications": [
                    {"level": level, "message": _message(text)} for level, text in notices
                ],
            }
        ],
        "results": results,
        "properties": {"runId": result.run_id},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, ensure_ascii=False, indent=2) + "\n"


def _rules(names: list[str], inputs: Inputs) -> list[dict[str, Any]]:
    checks = {check.name: check for checklist in inputs.checklists for check in checklist.checks}
    rules = []
    for name in names:
        check = checks.get(name)
        pack, _, short_name = name.rpartition(".")
        title = shorten(short_name.replace("-", " ").capitalize(), 250)
        question = _message(shorten(check.question, 1000) if check else title)
        rules.append(
            {
                "id": one_line(name),
                "shortDescription": _message(title),
                "fullDescription": question,
                "help": question,
                "defaultConfiguration": {"level": _LEVELS[check.severity] if check else "warning"},
                "properties": {"tags": [one_line(pack)] if pack else []},
            }
        )
    return rules


def _result(finding: Objection, result: BaseResult) -> dict[str, Any]:
    t = Labels(result.brief.lang)
    problem = finding.problem + (t.aside(finding.place) if finding.place else "")
    key, remedy = ("question", finding.question) if finding.question else ("suggestion", finding.suggestion)
    text = t.paragraph([problem, remedy and t(key) + t.colon + remedy])
    found: dict[str, Any] = {
        "ruleId": one_line(finding.check),
        "level": _LEVELS[finding.severity],
        "message": _message(text),
        "locations": [_location(finding, result)],
        "baselineState": "unchanged" if finding.in_baseline or finding.history == "persisting" else "new",
        "properties": {"objection": finding.id, "severity": finding.severity, "outcome": finding.outcome},
    }
    if finding.mentions:
        found["relatedLocations"] = [
            {"id": number, "physicalLocation": _physical(mention.source, mention.line, mention.quote)}
            for number, mention in enumerate(finding.mentions, 1)
        ]
    return found


def _fixes(finding: Objection, texts: dict[str, list[str]]) -> dict[str, Any]:
    """The whole line is replaced, since reviewdog takes a column for a count of bytes."""
    if finding.patch is None or finding.outcome != "upheld" or finding.source not in texts:
        return {}
    try:
        edit = edit_of(finding, texts[finding.source])
    except UnusablePatchError:
        return {}
    line = edited(texts[finding.source][edit.line - 1], [edit])
    if MASK in line:  # Accepting it would put the mask in place of a key.
        return {}
    replacement = {"deletedRegion": {"startLine": edit.line}, "insertedContent": {"text": line}}
    change = {"artifactLocation": {"uri": _uri(finding.source)}, "replacements": [replacement]}
    return {
        "fixes": [
            {"description": _message(finding.suggestion or finding.problem), "artifactChanges": [change]}
        ]
    }


def _location(finding: Objection, result: BaseResult) -> dict[str, Any]:
    if finding.source:
        # GitHub shows no result without a line, so something missing is reported on the first.
        return {"physicalLocation": _physical(finding.source, finding.line or 1, finding.quote)}
    # A draft is in no file. The nearest thing to point at is the evidence for the objection.
    location: dict[str, Any] = {"logicalLocations": [{"name": one_line(finding.target)}]}
    for fact in result.facts:
        if fact.id in finding.facts and fact.source != BRIEF_SOURCE:
            return location | {"physicalLocation": _physical(fact.source, fact.line_start)}
    return location


def _physical(source: str, line: int, snippet: str | None = None) -> dict[str, Any]:
    region = {"startLine": line} | ({"snippet": {"text": strip_controls(snippet)}} if snippet else {})
    return {"artifactLocation": {"uri": _uri(source)}, "region": region}


def _uri(source: str) -> str:
    if re.match(r"https?://", source):
        return quote(source, safe="%/:?=&#@+,;~", errors="surrogateescape")
    return quote(Path(relative_path(source)).as_posix(), errors="surrogateescape")


def _fingerprint(finding: Objection) -> str:
    """From the check, the file and the quote: it outlives moved lines and a model's rewording."""
    where = _uri(finding.source) if finding.source else finding.target
    identity = json.dumps([finding.check, where, one_line(finding.quote or "")])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, braces are placeholders and `[text](target)` is a link."""
    text = one_line(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}
