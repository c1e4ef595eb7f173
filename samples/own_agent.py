"""Seat your own AutoGen agent, with its own tool, as the reviewer of a decision.

MOOT_API_KEY=... python samples/own_agent.py BASE_URL MODEL
"""

import os
import sys
from datetime import date
from pathlib import Path

from autogen_agentchat.agents import AssistantAgent
from autogen_core.models import ModelInfo
from autogen_ext.models.openai import OpenAIChatCompletionClient

import engine


def weeks_between(start: str, end: str) -> str:
    """The weeks from one date to another, both written as YYYY-MM-DD."""
    days = (date.fromisoformat(end) - date.fromisoformat(start)).days
    return f"{days / 7:.1f} weeks"


def main(base_url: str, model: str) -> engine.Result:
    client = OpenAIChatCompletionClient(
        model=model,
        base_url=base_url,
        # Without a key of its own, the client would send OPENAI_API_KEY to this address.
        api_key=os.environ.get("MOOT_API_KEY", "none"),
        model_info=ModelInfo(
            vision=False, function_calling=True, json_output=True, structured_output=True, family="unknown"
        ),
        # Moot tries a failed call again itself.
        max_retries=0,
    )
    planner = AssistantAgent(
        "planner",
        client,
        system_message="You are a release planner. Check every claim about time with your tool.",
        tools=[weeks_between],
        max_tool_iterations=5,
    )
    return engine.decide(
        "Should single sign-on be in the March release?",
        options=["Include it in March", "Leave it for June"],
        sources=[str(Path(__file__).parent / "scope/sources")],
        model=f"custom:{model}",
        base_url=base_url,
        agents={"reviewer": planner},
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    result = main(*sys.argv[1:])
    if result.error or not result.decision:
        sys.exit(result.error)
    print(f"{result.decision.choice}\n{result.decision.rationale}\n\nSee: moot trace {result.run_id}")
