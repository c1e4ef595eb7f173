"""Processor time of one model call in Moot, against the same request through AutoGen's client alone.

python -m tests.benchmarks.calls
"""

import asyncio
import multiprocessing
import time

from autogen_core.models import UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient

from tests.support.asking import SCHEMA, Session, request
from tests.support.endpoint import Endpoint

CALLS = 1200
PROMPT = "The vans leave the depot at six. " * 300


class Forgetful(Session):
    def recall(self, key):
        return None


def serve(pipe):
    with Endpoint(delay=0.2) as endpoint:
        pipe.send(endpoint.url)
        pipe.recv()


def through_moot(url, calls, in_flight):
    requests = [request(prompt=PROMPT, sample=sample) for sample in range(calls)]
    Forgetful().ask_together(requests, model="custom:scripted", base_url=url, concurrency=in_flight)


def through_autogen(url, calls, in_flight):
    abilities = dict.fromkeys(("vision", "function_calling", "json_output", "structured_output"), True)
    response_format = {"type": "json_schema", "json_schema": {"name": "judge", "schema": SCHEMA}}

    async def run():
        limit = asyncio.Semaphore(in_flight)
        client = OpenAIChatCompletionClient(
            model="scripted", base_url=url, api_key="none", model_info={**abilities, "family": "unknown"}
        )

        async def call():
            async with limit:
                messages = [UserMessage(content=PROMPT, source="user")]
                await client.create(messages, extra_create_args={"response_format": response_format})

        await asyncio.gather(*(call() for _ in range(calls)))
        await client.close()

    asyncio.run(run())


def milliseconds_a_call(way, url, in_flight):
    way(url, 1, 1)
    began = time.process_time()
    way(url, CALLS, in_flight)
    return 1000 * (time.process_time() - began) / CALLS


if __name__ == "__main__":
    here, there = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=[there], daemon=True).start()
    address = here.recv()
    for limit in (50, 400):
        moot, bare = (milliseconds_a_call(way, address, limit) for way in (through_moot, through_autogen))
        print(f"{limit} in flight: Moot {moot:.1f} ms, AutoGen alone {bare:.1f} ms, ratio {moot / bare:.2f}")
