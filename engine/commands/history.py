"""Commands that read the record of earlier runs. None of them calls a model."""

import os
from typing import TYPE_CHECKING

import click

from engine.commands.common import complete_run, print_json

if TYPE_CHECKING:
    from engine.records.events import Event
    from engine.records.inputs import Inputs
    from engine.runs.audit.report import Audit

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead.")


def _users_language() -> str:
    """As gettext finds it. A list of runs has no one run's language to follow."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    return next(filter(None, map(os.environ.get, names)), "en").partition(":")[0]


@click.command()
@_json_option
def runs(as_json: bool) -> None:
    """List the runs, oldest first, each revision under its parent.

    \b
    Example:
      moot runs
    """
    from engine.render.run_views.listing import listing_lines
    from engine.render.run_views.screen import show
    from engine.render.run_words import RunWords
    from engine.runs.listing import listed_runs
    from engine.settings import load_settings

    home = load_settings().home
    listed, t = listed_runs(home), RunWords(_users_language())
    if as_json:
        print_json([entry.model_dump(mode="json") for entry in listed])
    elif listed:
        show(listing_lines(t, listed))
    else:
        click.echo(
            t.gettext("No runs in {home} yet. `moot decide` or `moot prd` starts one.", home=home), err=True
        )


@click.command()
@click.argument("run", shell_complete=complete_run)
@click.argument("other", required=False, shell_complete=complete_run)
@_json_option
def diff(run: str, other: str | None, as_json: bool) -> None:
    """Show what changed between two runs, word by word.

    With RUN alone, compare its first draft with its result. RUN and OTHER are each an id, a unique
    prefix of one, or `last`.

    \b
    Example:
      moot diff last
    """
    from engine.kinds.registry import kind_of
    from engine.kinds.reports import labels_of
    from engine.kinds.result import Result
    from engine.render.run_views.diff import diff_lines
    from engine.render.run_views.screen import show
    from engine.render.run_words import RunWords
    from engine.runs.diff import diff_runs, diff_with_first_draft
    from engine.runs.store import open_run
    from engine.settings import load_settings

    home = load_settings().home
    first = open_run(home, run)
    last = first if other is None else open_run(home, other)
    written_out = kind_of(last.inputs()).written_out
    if other is None:
        found = diff_with_first_draft(first, written_out)
    else:
        found = diff_runs(first, last, Result, written_out)
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        lang = last.brief().lang
        show(diff_lines(RunWords(lang), found, labels_of(last.label().kind, lang)))


@click.command()
@click.argument("run", shell_complete=complete_run)
@click.option("--event", type=int, metavar="N", help="Show event N in full, with a call's prompt and reply.")
@click.option("--at", type=int, metavar="N", help="Show the facts, draft and objections just after event N.")
@click.option("--audit", is_flag=True, help="Find what was lost, what was unsupported, and which step idled.")
@_json_option
def trace(run: str, event: int | None, at: int | None, audit: bool, as_json: bool) -> None:
    """Show who said what to whom, and what each role spent.

    RUN is an id, a unique prefix of one, or `last`.

    \b
    Example:
      moot trace last --audit
    """
    from engine.render.run_views.screen import show
    from engine.render.run_views.step import event_lines, state_lines
    from engine.render.run_views.trace import audit_lines, timeline_lines
    from engine.render.run_words import RunWords
    from engine.runs.export import event_json, state_json, trace_json
    from engine.runs.store import open_run
    from engine.settings import load_settings

    if (event is not None) + (at is not None) + audit > 1:
        raise click.UsageError("Give only one of --event, --at and --audit.")
    found = open_run(load_settings().home, run)
    events, t = found.events(), RunWords(found.brief().lang)
    if audit:
        report = _audit(found.inputs(), events)
        data, lines = report.model_dump(), audit_lines(t, report)
    elif event is not None:
        data, lines = event_json(events, event), event_lines(t, events, event)
    elif at is not None:
        data, lines = state_json(events, at), state_lines(t, events, at)
    else:
        data, lines = trace_json(found.id, events), timeline_lines(t, found.label(), events)
    if as_json:
        print_json(data)
    else:
        show(lines)


def _audit(inputs: "Inputs", events: "list[Event]") -> "Audit":
    from engine.kinds.registry import kind_of
    from engine.records.transcript import fold
    from engine.runs.audit.report import audit_run
    from engine.runs.trace import turns_in

    kind = kind_of(inputs)
    return audit_run(inputs, events, covering=kind.covering, computed=kind.computed(fold(turns_in(events))))
