import json
import re
from pathlib import Path

import pytest


@pytest.fixture
def statements():
    """Writes `(text, defect)` pairs, or whole rows, as JSONL, and gives the file's name."""

    def write(rows, name="cases.jsonl", **shared):
        objects = [row if isinstance(row, dict) else {"text": row[0], "defect": row[1]} for row in rows]
        lines = [json.dumps(row | shared, ensure_ascii=False) + "\n" for row in objects]
        Path(name).write_text("".join(lines), encoding="utf-8")
        return name

    return write


@pytest.fixture
def reviewer(endpoint):
    """Scripts a reviewer that objects to each line for which `objects(line, seen)` is true."""

    def script(objects):
        def reply(seen):
            shown = re.findall(r"^\W*(L\d+)\W+(.*)$", seen.text, re.M)
            raised = [
                seen.fill("objections") | {"target": target, "related": [], "problem": f"About {line}"}
                for target, line in shown
                if target in seen.choices("objections", "target") and objects(line, seen)
            ]
            return {"objections": raised}

        endpoint.on("reviewer", "review", reply)

    return script
