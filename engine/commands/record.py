"""The decision log's commands."""

from typing import TYPE_CHECKING, Any

import click

from engine.commands.common import model_options, print_json, run_argument
from engine.safe import one_line

if TYPE_CHECKING:
    from engine.log.check import Checked
    from engine.log.filing import Filed
    from engine.log.folder import Log
    from engine.settings import Settings

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@click.group()
def record() -> None:
    """Keep decisions in the repository, and notice when they go stale.

    Accepted records bind later runs of decide, prd and review. `moot revise FILE` reopens one.

    \b
    Example:
      moot record add last
    """


@record.command()
@run_argument
@click.option("--title", metavar="TEXT", help="Default: the option that was chosen.")
@click.option("--supersedes", multiple=True, metavar="NUMBER", help="A record that it replaces. Repeatable.")
@json_option
def add(run: str, title: str | None, supersedes: tuple[str, ...], as_json: bool) -> None:
    """File a decision as the next record, with the status proposed.

    A reopened decision supersedes its old record.

    \b
    Example:
      moot record add last --title "Use one database"
    """
    from engine.log import filing
    from engine.log.folder import number_of

    filed = filing.add(log := _log(), run, title=title, supersedes=supersedes)
    _report(filed, as_json)
    # Records that are named by their date may share it.
    name = filed.path if [*map(number_of, log.files())].count(filed.number) > 1 else filed.number
    _tell(f"Commit it with its .moot.json file. To make it bind: moot record accept {name}")


@record.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the records, whoever wrote them.

    \b
    Example:
      moot record list --json
    """
    log = _log()
    records = log.records()
    _tell(*log.warnings)
    if as_json:
        print_json({"records": [each.model_dump() for each in records], "warnings": log.warnings})
    elif not records:
        _tell(f"There are no records in {log.relative(log.folder)}. File one with `moot record add RUN`.")
    else:
        digits, width = (max(len(str(getattr(r, name))) for r in records) for name in ("number", "status"))
        for each in records:
            click.echo(f"{each.number:>{digits}}  {each.status:{min(width, 17)}}  {each.title}")


@record.command()
@click.argument("number")
@click.option("--by", multiple=True, metavar="NAME", help="Who decided. Repeatable.")
@json_option
def accept(number: str, by: tuple[str, ...], as_json: bool) -> None:
    """Accept a record, so that it binds. NUMBER may also be its file.

    \b
    Example:
      moot record accept 7 --by "Platform team"
    """
    from engine.log import filing

    _report(filing.accept(_log(), number, by), as_json)


@record.command()
@click.option(
    "--against", multiple=True, type=click.Path(readable=False),
    help="New evidence, which a model reads against what would reverse each record. Repeatable.",
)  # fmt: skip
@model_options
@json_option
def check(against: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Name the records whose evidence has changed or gone, and exit 1 if there are any.

    It needs no model, except with --against.

    \b
    Example:
      moot record check --against notes/new-quote.md
    """
    from engine.log.check import check as check_log
    from engine.log.folder import open_log
    from engine.settings import load_settings

    settings = load_settings(**flags)
    log = open_log(settings)
    checked = check_log(log, settings)
    if against:
        _read_against(log, against, settings, checked)
    if as_json:
        print_json(checked.model_dump())
    else:
        for label, findings in (("stale", checked.stale), ("unchecked", checked.unchecked)):
            for finding in findings:
                click.echo(f"{one_line(finding.path)}: {label}")
                click.echo("\n".join(f"  {one_line(reason)}" for reason in finding.reasons))
    _tell(f"Checked {checked.checked} of {len(log.files())} records: {len(checked.stale)} stale.")
    if checked.stale:
        _tell(f"To reopen one: moot revise {checked.stale[0].path}")
    return int(bool(checked.stale))


def _read_against(log: "Log", paths: tuple[str, ...], settings: "Settings", checked: "Checked") -> None:
    import asyncio

    from engine.evaluation.stances.reviewing import open_model
    from engine.evidence.load import load_sources
    from engine.log.reversal import read_against

    loaded = load_sources(paths, home=settings.home, encoding=settings.encoding)
    _tell(*loaded.warnings)

    async def read() -> None:
        async with open_model(settings, _tell) as model:
            assert model
            await read_against(log, loaded.sources, model.caller, checked)

    asyncio.run(read())


def _log() -> "Log":
    from engine.log.folder import open_log
    from engine.settings import load_settings

    return open_log(load_settings())


def _report(filed: "Filed", as_json: bool) -> None:
    if as_json:
        print_json(filed.model_dump())
    else:
        click.echo(f"{one_line(filed.path)}: {filed.status}")
    _tell(*filed.notes)


def _tell(*messages: str) -> None:
    for message in messages:
        click.echo(one_line(message), err=True)
