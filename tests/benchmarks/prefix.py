"""A run's tokens, and how much of its prompts repeats the start of an earlier one.

python -m tests.benchmarks.prefix RUN
"""

import sys
from os.path import commonprefix

from engine.records.usage import Usage
from engine.runs.store import open_run
from engine.runs.timing import sequential_steps
from engine.runs.trace import calls_in
from engine.settings import load_settings

events = open_run(load_settings().home, sys.argv[1]).events()
calls = calls_in(events)
prompts = ["\n".join(message["content"] for message in call.messages).encode() for call in calls]
repeated = 0
for index, prompt in enumerate(prompts):
    shared = [commonprefix([prompt, earlier]) for earlier in prompts[:index]]  # noqa: RUF071 (texts, not paths)
    repeated += calls[index].prompt_tokens * max(map(len, shared), default=0) / len(prompt)
usage = Usage.of(calls)
print(
    f"{usage.calls} calls in {sequential_steps(events)} steps; {usage.completion_tokens} tokens emitted; "
    f"{usage.prompt_tokens} prompt tokens, about {repeated:.0f} of them a repeated prefix"
)
