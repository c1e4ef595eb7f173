"""Stands in for a model's program: `stand_in.py LOG`. The variable HABIT makes it misbehave."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from filler import fill

log, habit, prompt = Path(sys.argv[1]), os.environ.get("HABIT"), sys.stdin.read()
schema = json.loads(prompt[prompt.rindex('{"title":"') :])
seen = {"arguments": sys.argv[2:], "folder": str(Path.cwd()), "files": os.listdir(), "prompt": prompt}  # noqa: PTH208
seen |= {"environment": sorted(os.environ), "task": schema["title"], "pids": [os.getpid()]}
sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
if habit in ("hang", "leave a child"):
    seen["pids"].append(subprocess.Popen(sleeper).pid)
if habit == "hang" and sys.platform == "linux":
    seen["pids"].append(subprocess.Popen(sleeper, start_new_session=True).pid)
with log.open("a") as file:
    file.write(json.dumps(seen) + "\n")
if habit == "hang":
    time.sleep(60)
while habit == "flood":
    sys.stdout.write("x" * 65536)
if habit == f"fail as {schema['title'].partition('__')[0]}":
    sys.exit("Please sign in first.")
if habit == "chat" and "[assistant]" not in prompt:
    print("Here you are: {}")
else:
    print(json.dumps({"objections": []} if schema["title"] == "reviewer__review" else fill(schema, prompt)))
