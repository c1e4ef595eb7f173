"""The tools. Their docstrings and field descriptions are what a host's model reads."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, ConfigDict, Field

from engine import api
from engine.commands.serving.supervisor import Supervisor
from engine.commands.serving.worker import LOOK_SECONDS
from engine.commands.serving.workspace import Workspace
from engine.errors import InputError
from engine.kinds.reports import layout_of, to_markdown
from engine.log import filing
from engine.log.check import check
from engine.records.base import Mode
from engine.records.events import Call
from engine.render.markdown import write_markdown
from engine.runs.store import Run, open_run
from engine.runs.trace import turns_in
from engine.threads import abandonable

_SECONDS_TO_STOP = 20
_REPORT_SECONDS = 1


class JobState(BaseModel):
    """Once it has stopped, a job also has every field of Moot's JSON result."""

    model_config = ConfigDict(extra="allow")

    run_id: str
    status: Literal["running", "complete", "incomplete"]


def _about(description: str, **bounds: Any) -> Any:
    return Field(description=description, **bounds)


Job = Annotated[CallToolResult, JobState]
Texts = list[str] | None
RunId = Annotated[str, _about("A run's id, or `last`")]
Sources = Annotated[Texts, _about("Files or folders of evidence. No URLs")]
Musts = Annotated[Texts, _about("Hard constraints, one sentence each")]
Checklists = Annotated[Texts, _about("More reviewers: security, privacy, scope and others, or YAML files")]
Rounds = Annotated[int | None, _about("The most rounds of debate", ge=1, le=3)]
Lang = Annotated[str | None, _about("The result's language, such as en or zh. Default: that of the input")]
Wait = Annotated[
    float, _about("Seconds to wait for the end, with progress. Keep it below your timeout", ge=0)
]


class Tools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._supervisor = workspace, Supervisor(workspace)

    async def decide(
        self,
        context: Context,
        question: str,
        options: Annotated[Texts, _about("Two or more, or none to have them proposed")] = None,
        must: Musts = None,
        criteria: Annotated[dict[str, float] | None, _about("Weights, by the criterion's name")] = None,
        sources: Sources = None,
        checklists: Checklists = None,
        mode: Mode | None = None,
        rounds: Rounds = None,
        lang: Lang = None,
        wait: Wait = 0,
    ) -> Job:
        """Start a debate that settles a contested question from the user's files, with checked quotes."""
        return await self._start(partial(api.defer_job, kind="decision", text=question), locals(), "question")

    async def prd(
        self,
        context: Context,
        idea: str,
        name: Annotated[str | None, _about("The PRD's title")] = None,
        must: Musts = None,
        sources: Sources = None,
        from_run: Annotated[str | None, _about("The run of a decision that binds this PRD")] = None,
        data_model: bool = False,
        checklists: Checklists = None,
        mode: Mode | None = None,
        rounds: Rounds = None,
        lang: Lang = None,
        wait: Wait = 0,
    ) -> Job:
        """Start writing a reviewed PRD with acceptance tests and tasks. Give the code among `sources`."""
        return await self._start(partial(api.defer_job, kind="prd", text=idea), locals(), "idea")

    async def review(
        self,
        context: Context,
        files: list[str] | str,
        sources: Sources = None,
        checklists: Checklists = None,
        rules_only: Annotated[bool, _about("Only the checks that need no model. Ends at once")] = False,
        baseline: Annotated[str | None, _about("An earlier review's JSON file, of accepted findings")] = None,
        since: Annotated[str | None, _about("An earlier review's run or JSON file, to compare with")] = None,
        votes: Annotated[int | None, _about("Keep what a majority of so many reviewers raises")] = None,
        mode: Mode | None = None,
        rounds: Rounds = None,
        lang: Lang = None,
        wait: Wait = 0,
    ) -> Job:
        """Start an adversarial review of specs or plans, with findings by line. No file is changed."""
        return await self._start(partial(api.defer_job, kind="review"), locals())

    async def revise(
        self,
        context: Context,
        run: Annotated[str, _about("A finished run's id, `last`, or a decision record's file")],
        change: Annotated[str, _about("What has changed, or should")] = "",
        must: Musts = None,
        drop_must: Texts = None,
        options: Annotated[Texts, _about("Further options, for a decision")] = None,
        drop_options: Texts = None,
        sources: Sources = None,
        edited: Annotated[str | None, _about("An export of the run that a person has edited")] = None,
        name: str | None = None,
        rounds: Rounds = None,
        wait: Wait = 0,
    ) -> Job:
        """Start a new run that revises a PRD or reopens a decision. The earlier run stays as it is."""
        return await self._start(api.defer_revision, locals())

    async def show(
        self,
        context: Context,
        run: RunId,
        wait: Wait = 0,
        task_list: Annotated[bool, _about("Give a PRD's tasks as Markdown to work through")] = False,
    ) -> Job:
        """A job's progress, or its result once it has ended. It finds jobs from before a restart too."""
        return await self._follow(context, self._open(run), wait, task_list=task_list)

    async def cancel(self, context: Context, run: RunId) -> Job:
        """Stop a job. What it has paid for is kept, and `resume` goes on from there."""
        stored = self._open(run)
        if not self._supervisor.stop(stored) and self._supervisor.keep_going(stored):
            raise InputError(f"Run {stored.id} is stopping already, or is a command's. Stop that instead.")
        return await self._follow(context, stored, _SECONDS_TO_STOP)

    async def resume(self, context: Context, run: RunId, wait: Wait = 0) -> Job:
        """Go on with a job that is `incomplete`, after a cancel or an error. No finished call is repeated."""
        self._supervisor.start(stored := self._open(run))
        return await self._follow(context, stored, wait)

    def records(
        self,
        action: Literal["list", "check", "add", "accept"] = "list",
        run: Annotated[str | None, _about("For `add`: the decision's run")] = None,
        number: Annotated[int | str | None, _about("For `accept`: the record's number or path")] = None,
        by: Annotated[Texts, _about("For `accept`: the people who decided")] = None,
    ) -> dict[str, Any]:
        """The repository's decision records.

        `list` them, `check` which rest on evidence that has changed, `add` a ruling as a proposed record, or
        `accept` one, which binds later jobs and is for people to decide.
        """
        log = self._workspace.log()
        if action == "list":
            return {"records": [record.model_dump() for record in log.records()], "warnings": log.warnings}
        # The others look for evidence all over the repository.
        self._workspace.require(log.root)
        if action == "check":
            return check(log, self._workspace.settings()).model_dump(mode="json")
        if action == "add" and run is not None:
            return filing.add(log, run).model_dump(mode="json")
        if action == "accept" and number is not None:
            return filing.accept(log, number, by or ()).model_dump(mode="json")
        raise InputError("`add` needs `run`, and `accept` needs `number`.")

    def _open(self, run: str) -> Run:
        return open_run(self._workspace.settings().home, run)

    async def _start(self, defer: Callable[..., Run], arguments: dict[str, Any], *taken: str) -> Job:
        own = {name: arguments[name] for name in arguments.keys() - {"self", "context", "wait", *taken}}
        run = await abandonable(lambda: defer(**self._workspace.options(own)))
        if not (run.path / "result.json").exists():
            self._supervisor.start(run)
        return await self._follow(arguments["context"], run, arguments["wait"])

    async def _follow(self, context: Context, run: Run, wait: float, *, task_list: bool = False) -> Job:
        clock = asyncio.get_running_loop().time
        began, reported = clock(), float("-inf")
        while self._supervisor.keep_going(run):
            waited = clock() - began
            if waited >= min(wait, reported + _REPORT_SECONDS):
                progress, reported = await abandonable(partial(_progress, run)), waited
                # The protocol wants a number that only grows, and nobody knows how many calls are to come.
                await context.report_progress(waited, message=progress)
                if waited >= wait:
                    advice = f'Call `show` with run="{run.id}" and wait=45 until the status changes.'
                    return _reply(
                        {"run_id": run.id, "status": "running", "progress": progress, "next": advice}
                    )
            await asyncio.sleep(LOOK_SECONDS)
        return await abandonable(partial(_result, run, task_list))


def _progress(run: Run) -> str:
    events = run.events()
    calls = sum(isinstance(event.content, Call) for event in events)
    last = [f"Last turn: {t.speaker}, {t.action}, round {t.round}." for t in turns_in(events)[-1:]]
    return " ".join([f"Model calls so far: {calls}.", *last])


def _result(run: Run, task_list: bool) -> CallToolResult:
    result = api.show(run.id)
    fields = result.model_dump(mode="json")
    if task_list and (tasks := layout_of(result).task_list()):
        fields = {"run_id": run.id, "status": result.status, "task_list": write_markdown(tasks)}
    return _reply(fields, fields.get("task_list") or to_markdown(result))


def _reply(fields: dict[str, Any], text: str = "") -> CallToolResult:
    content = TextContent(type="text", text=text or json.dumps(fields))
    return CallToolResult(content=[content], structured_content=fields)
