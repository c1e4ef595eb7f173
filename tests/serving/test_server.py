"""The SDK's own client, against a real server process."""

import asyncio
import os
import signal
import sys
from collections import Counter
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from engine.runs.lock import writer_of
from tests.support.endpoint import Wire, http_error
from tests.support.processes import CLI, children_of, is_alive, wait_until
from tests.support.scripts import NOTHING

QUESTION = {"question": "Tea or coffee?", "options": ["Tea", "Coffee"], "sources": ["notes.md"]}
HANG = Wire(travel="hang")
SECRET = "The vault opens at midnight."


@pytest.fixture(autouse=True)
def project(endpoint, monkeypatch):
    """The server is started outside it, beside files that it must not read."""
    Path("project/.git").mkdir(parents=True)
    Path("project/notes.md").write_text("# Drinks\n\nThe budget for tea is TBD.\n")
    Path("secret.md").write_text(f"# Vault\n\n{SECRET}\n")
    monkeypatch.delenv("MOOT_HOME")
    yield Path("project").resolve()
    for wanted in Path("project").glob(".moot/runs/*/.served"):
        wanted.unlink()


class Host:
    def __init__(self, client):
        self.client, self.progress = client, []

    async def _note(self, progress, total, message):
        self.progress.append(message)

    async def call(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments, progress_callback=self._note)
        assert not reply.is_error, reply.content[0].text
        return reply.structured_content

    async def refused(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert reply.is_error, (tool, arguments)
        return reply.content[0].text


@asynccontextmanager
async def hosted(*flags):
    arguments = [str(CLI), "mcp", "project", *flags]
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:
        yield Host(client)


async def asked(endpoint, role):
    await asyncio.to_thread(wait_until, lambda: endpoint.asked(role))


def repeated(endpoint):
    times = Counter((seen.role, seen.digest) for seen in endpoint.requests)
    return {role for (role, _), count in times.items() if count > 1}


def test_a_host_runs_a_review_and_a_decision_and_files_it(endpoint, project):
    async def session():
        async with hosted() as host:
            tools = {tool.name: tool for tool in (await host.client.list_tools()).tools}
            assert {"decide", "prd", "review", "revise", "show", "cancel", "records"} <= tools.keys()
            assert "status" in tools["show"].output_schema["properties"]
            ruled = await host.call("review", files="notes.md", rules_only=True)
            assert ruled["status"] == "complete" and not endpoint.requests
            review = await host.call("review", files=["notes.md"], since=ruled["run_id"])
            decision = await host.call("decide", **QUESTION)
            assert review["status"] == decision["status"] == "running"
            review = await host.call("show", run=review["run_id"], wait=120)
            assert ("core.placeholder", 3) in [(o["check"], o["line"]) for o in review["objections"]]
            decision = await host.call("show", run=decision["run_id"], wait=120)
            assert (decision["status"], decision["decision"]["options"]) == ("complete", ["Tea", "Coffee"])
            assert any("Last turn" in message for message in host.progress)
            filed = await host.call("records", action="add", run=decision["run_id"])
            await host.call("records", action="accept", number=filed["number"], by=["Ann"])
            [record] = (await host.call("records"))["records"]
            assert record["status"] == "accepted" and (project / record["path"]).is_file()
            assert (await host.call("records", action="check"))["stale"] == []

    asyncio.run(session())


def test_a_prd_is_written_revised_and_handed_over(endpoint):
    endpoint.on("reviewer", "review", NOTHING)

    async def session():
        async with hosted() as host:
            first = await host.call("prd", idea="Order tea", mode="single", wait=120)
            second = await host.call("revise", run="last", name="Tea orders", rounds=1, wait=120)
            assert (second["parent_run_id"], second["prd"]["title"]) == (first["run_id"], "Tea orders")
            assert "- [ ] **T1**" in (await host.call("show", run="last", task_list=True))["task_list"]

    asyncio.run(session())


def test_a_cancelled_or_failed_job_stays_stopped_until_it_is_resumed(endpoint):
    endpoint.on("arbiter", reply=http_error(401), times=1)
    endpoint.on("researcher", reply=HANG, times=1)

    async def session():
        async with hosted() as host:
            run = (await host.call("decide", **QUESTION))["run_id"]
            await asked(endpoint, "researcher")
            for tool in ("cancel", "show"):
                state = await host.call(tool, run=run)
                assert (state["status"], state["stop_reason"]) == ("incomplete", "interrupted")
            assert (await host.call("resume", run=run, wait=120))["stop_reason"] == "error"
            assert "401" in (await host.call("show", run=run))["error"]

    asyncio.run(session())


@pytest.mark.parametrize("worker_too", [False, True])
def test_a_job_is_collected_after_the_server_was_killed(endpoint, project, worker_too):
    if worker_too:
        endpoint.on("arbiter", reply=HANG, times=1)
    else:
        endpoint.delay = 0.3
    killed = {}

    async def first():
        async with hosted() as host:
            killed["run"] = (await host.call("decide", **QUESTION))["run_id"]
            await asked(endpoint, "arbiter" if worker_too else "writer")
            [server] = children_of(os.getpid(), "mcp")
            worker = int(writer_of(project / ".moot/runs" / killed["run"]))
            killed["pids"] = [server, worker] if worker_too else [server]
            for pid in killed["pids"]:
                os.kill(pid, signal.SIGKILL)

    async def second():
        async with hosted() as host:
            return await host.call("show", run=killed["run"], wait=120)

    with suppress(ExceptionGroup):
        asyncio.run(first())
    wait_until(lambda: not any(map(is_alive, killed["pids"])))
    assert asyncio.run(second())["status"] == "complete"
    assert repeated(endpoint) == ({"arbiter"} if worker_too else set())


def test_nothing_outside_the_folders_is_read_and_no_argument_picks_a_model(endpoint, project):
    secret = project.parent / "secret.md"
    (project / "link.md").symlink_to(secret)
    (project / "up").symlink_to(project.parent)
    (project / "own.yaml").write_text("extends: [../theirs.yaml]\n")
    Path("theirs.yaml").write_text(f"extends: [core]\nstance: {SECRET}\n")
    Path("project-2").mkdir()
    outside = [
        "../secret.md",
        str(secret),
        "link.md",
        "up/secret.md",
        "up",
        "../project-2",
        "../none.md",
        "~/a.md",
    ]

    async def session():
        async with hosted() as host:
            for path in [*outside, f"{endpoint.url}/page"]:
                for tool, arguments in [
                    ("decide", {"question": "Tea?", "sources": [path]}),
                    ("review", {"files": [path]}),
                    *(("review", {"files": "notes.md", name: path}) for name in ("baseline", "since")),
                    ("review", {"files": "notes.md", "checklists": [path]}),
                    ("revise", {"run": "last", "edited": path}),
                    ("revise", {"run": path, "change": "Reopen"}),
                ]:
                    assert "outside the folders" in await host.refused(tool, **arguments)
            assert "outside the folders" in await host.refused(
                "review", files="notes.md", checklists=["own.yaml"]
            )
            for name in ("model", "model_command", "base_url", "role_models", "home", "brief", "web"):
                assert f"no argument '{name}'" in await host.refused("decide", question="Tea?", **{name: "x"})
            assert "no such file" in await host.refused("review", files="missing.md")
            assert "no runs" in await host.refused("show", run="../x")
            assert not (project / ".moot").exists()
            await host.call("review", files="notes.md", sources=["."], rules_only=True)
            assert not any(SECRET in path.read_text() for path in project.glob(".moot/runs/*/*"))
            [run] = project.glob(".moot/runs/*")
            run.symlink_to(run.rename(project.parent / "their-run"))
            assert "outside the folders" in await host.refused("show", run=run.name)
            for setting in ('home = "../runs"', 'project_dir = ".."'):
                (project / "moot.toml").write_text(setting)
                assert "outside the folders" in await host.refused(
                    "review", files="notes.md", checklists=["theirs"]
                )

    Path("checklists").mkdir()
    Path("checklists/theirs.yaml").write_text("extends: [core]\n")
    asyncio.run(session())
    assert not endpoint.requests


def test_without_the_sdk_the_extra_is_named(moot, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    outcome = moot("mcp")
    assert outcome.code == 2 and "moot[mcp]" in outcome.stderr
