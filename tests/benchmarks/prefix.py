"""How much of a run's prompts repeats the start of an earlier one, which is the most that a cache can serve.

python -m tests.benchmarks.prefix        the samples against the scripted endpoint, with and without schemas
python -m tests.benchmarks.prefix RUN    a stored run, whose trace holds the messages but not the schemas
"""

import json
import os
import subprocess
import sys
import tempfile
from os.path import commonprefix

from engine.records.usage import Usage
from engine.runs.store import open_run
from engine.runs.timing import sequential_steps
from engine.runs.trace import calls_in
from engine.settings import load_settings
from tests.support.endpoint import Endpoint
from tests.support.scripts import PRD, REPO, SCOPE, sound_prd

JOBS = {"review": ("review", REPO / "samples/review/gift-returns.md"), "decision": SCOPE, "PRD": PRD}


def text_of(messages):
    return "\n".join(message["content"] for message in messages).encode()


def repeated_bytes(prompts):
    return [
        max((len(commonprefix([prompt, earlier])) for earlier in prompts[:index]), default=0)  # noqa: RUF071 (texts)
        for index, prompt in enumerate(prompts)
    ]


def share(prompts):
    return sum(repeated_bytes(prompts)) / sum(map(len, prompts))


def stored_run(name):
    events = open_run(load_settings().home, name).events()
    calls = calls_in(events)
    prompts = [text_of(call.messages) for call in calls]
    repeated = sum(
        (call.prompt_tokens or 0) * size / len(prompt)
        for call, prompt, size in zip(calls, prompts, repeated_bytes(prompts), strict=True)
    )
    usage = Usage.of(calls)
    print(
        f"{usage.calls} calls in {sequential_steps(events)} steps; {usage.completion_tokens} tokens emitted; "
        f"{usage.prompt_tokens} prompt tokens, about {repeated:.0f} of them a repeated prefix of the messages"
    )


def sample_run(name, arguments):
    with Endpoint() as endpoint, tempfile.TemporaryDirectory() as home:
        if arguments is PRD:
            sound_prd(endpoint)
        command = [sys.executable, REPO / "cli.py", *arguments, "-q", "--fail-on", "never"]
        command += ["-m", "custom:scripted", "--base-url", endpoint.url]
        subprocess.run(command, env=os.environ | {"MOOT_HOME": home}, stdout=subprocess.DEVNULL, check=True)
    messages = [text_of(seen.messages) for seen in endpoint.requests]
    schemas = [json.dumps(seen.body["response_format"]).encode() for seen in endpoint.requests]
    schema_first = [schema + text for schema, text in zip(schemas, messages, strict=True)]
    print(
        f"{name}: {len(messages)} calls, {len(set(schemas))} schemas; a repeated prefix is "
        f"{share(messages):.0%} of the messages, and {share(schema_first):.0%} where the schema comes first"
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        stored_run(sys.argv[1])
    else:
        for job in JOBS.items():
            sample_run(*job)
