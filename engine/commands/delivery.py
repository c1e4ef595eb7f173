"""Run a job under the live view, then print and write its result and choose the exit code."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import click

from engine.api import Interrupted
from engine.errors import InputError
from engine.jobs.execute import Watcher
from engine.kinds.reports import check_outputs, print_result, write_output, write_tasks
from engine.kinds.result import Result
from engine.records.base import Severity
from engine.render.live import live_view
from engine.runs.store import Run
from engine.safe import strip_controls
from engine.settings import load_settings, provider_of


@dataclass(frozen=True)
class Delivery:
    as_json: bool = False
    out: Sequence[Path] = ()
    tasks: Sequence[Path] = ()
    force: bool = False
    fail_on: Any = None
    interactive: bool = False
    quiet: bool = False
    program_flags: Sequence[str] = ()
    """A saved run cannot ask for a program, so a resume needs these again."""

    @classmethod
    def take(cls, flags: dict[str, Any]) -> Self:
        """Take this class's flags out of `flags`, and refuse now what would fail after the run."""
        own = {name: flags.pop(name) for name in cls.__dataclass_fields__ if name in flags}
        delivery = cls(**own, program_flags=_program_flags(flags))
        check_outputs(delivery.out, delivery.tasks, force=delivery.force)
        if delivery.interactive and not sys.stdin.isatty():
            raise InputError("--interactive needs a terminal. Run it in one, or leave the flag out.")
        return delivery

    def spare(self, inputs: Iterable[object]) -> None:
        """Refuse to write over a file that the job reads, whatever `--force` says."""
        read = {os.path.realpath(str(path)) for path in inputs if path and "\0" not in str(path)}
        if clash := next((path for path in (*self.out, *self.tasks) if os.path.realpath(path) in read), None):
            raise InputError(
                f"{clash} is one of this job's inputs, which Moot never changes. Choose another --out."
            )

    def threshold(self, default: Severity | None) -> Severity | None:
        return None if self.fail_on == "never" else self.fail_on or default

    def run(self, job: Callable[[Watcher], Result]) -> int:
        with live_view(self.quiet) as view:
            steer = None
            if self.interactive:
                from engine.commands.steering import steering

                steer = steering(view)
            try:
                result = job(Watcher(view.on_event, view.on_stage, view.notice, steer))
            except Interrupted as interruption:
                result = interruption.result
        run = stored(result)
        self.deliver(result, run, print_empty=False)
        if result.status == "incomplete":
            cause = strip_controls(result.error or "")
            outs = [part for path in self.out for part in ("--out", str(path))] + ["--force"] * self.force
            outs += [part for path in self.tasks for part in ("--tasks", str(path))]
            outs += self.program_flags
            command = shlex.join(["moot", "resume", result.run_id, *outs])
            remedy = "" if "moot resume" in cause and not outs else f" To go on: {command}"
            click.echo(f"moot: {cause}{remedy}", err=True)
            return 130 if result.stop_reason == "interrupted" else 3
        if not self.quiet:
            click.echo(f"Saved: {run.path / 'result.md'}", err=True)
        threshold = self.threshold(run.inputs().fail_on)
        return 1 if threshold and result.fails(threshold) else 0

    def deliver(self, result: Result, run: Run, *, print_empty: bool = True) -> None:
        if self.as_json:
            click.echo(result.model_dump_json(indent=2))
        elif print_empty or result.status == "complete" or result.usage.calls:
            print_result(result)
        # An unfinished run writes no file, which would then stand in the way of the finished one.
        for path in (*self.out, *self.tasks) if print_empty or result.status == "complete" else ():
            if path in self.tasks:
                write_tasks(result, path)
            else:
                write_output(result, path, inputs=run.inputs(), events=run.events())
            if not self.quiet:
                click.echo(f"Wrote {path}", err=True)


def _program_flags(flags: dict[str, Any]) -> list[str]:
    if command := flags.get("model_command"):
        return ["--model-command", command]
    models = {"--model=": flags.get("model") or ""}
    models |= {f"--role-model={role}=": model for role, model in flags.get("role_models", {}).items()}
    return [flag + model for flag, model in models.items() if provider_of(model) == "command"]


def stored(result: Result) -> Run:
    return Run(load_settings().home / "runs" / result.run_id)
