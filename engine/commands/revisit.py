"""The commands that come back to a run."""

from typing import Any

import click

from engine.commands.common import (
    FILE,
    must_option,
    output_options,
    print_json,
    rounds_option,
    run_argument,
    running_options,
    source_option,
    tasks_option,
)

_SCHEMAS = ("result", "decision", "prd", "document", "review")


@click.command()
@run_argument
@click.argument("change", default="")
@must_option
@click.option("--drop-must", multiple=True, metavar="TEXT", help="A must-have to drop, as typed. Repeatable.")
@click.option("--option", "options", multiple=True, metavar="TEXT", help="Add an option to a decision.")
@click.option(
    "--drop-option", "drop_options", multiple=True, metavar="TEXT", help="An option to drop, as typed."
)
@click.option("--edited", type=FILE, help="The run's .md or .docx export, with your edits.")
@click.option("--name", metavar="TEXT", help="A new title for a PRD or a document.")
@source_option
@rounds_option
@running_options
@tasks_option
def revise(run: str, change: str, **flags: Any) -> int:
    """Change a result, keeping whatever the change does not touch.

    It makes a child run, with the parent's models unless you name others. RUN may also be a decision
    record's file, which is reopened with its evidence as it stands now.

    \b
    Example:
      moot revise last "Loans last 14 days" --edited prd.docx
    """
    from engine import api
    from engine.commands.delivery import Delivery

    delivery = Delivery.take(flags)
    fail_on = delivery.threshold(None)
    return delivery.run(lambda watcher: api.revise(run, change, watcher=watcher, fail_on=fail_on, **flags))


@click.command()
@run_argument
@click.argument("objection")
@click.option("--reason", required=True, metavar="TEXT", help="Why. It goes on the record.")
@click.option(
    "--outcome", type=click.Choice(["overruled", "accepted_risk", "upheld"]), default="overruled",
    help="Default: overruled.",
)  # fmt: skip
@output_options
def overrule(run: str, objection: str, reason: str, outcome: Any, **flags: Any) -> None:
    """Record your own ruling on an objection.

    It makes a child run and calls no model. For a review it also writes moot/overruled.yaml: commit that,
    and the finding stays settled.

    \b
    Example:
      moot overrule last O3 --reason "Legal has agreed to this"
    """
    from engine import api
    from engine.commands.delivery import Delivery, stored
    from engine.kinds.registry import kind_class
    from engine.settings import load_settings

    delivery = Delivery.take(flags)
    result = api.overrule(run, objection, reason=reason, outcome=outcome)
    delivery.deliver(result, stored(result))
    click.echo(f"{objection.upper()} is {outcome.replace('_', ' ')} in run {result.run_id}.", err=True)
    if path := kind_class(result.kind).rulings_file(load_settings()):
        click.echo(f"Commit {path} to keep it so.", err=True)


@click.command()
@run_argument
@running_options
@tasks_option
def resume(run: str, **flags: Any) -> int:
    """Finish a run that stopped, without paying twice for a call.

    \b
    Example:
      moot resume last --token-budget 200000
    """
    from engine import api
    from engine.commands.delivery import Delivery

    delivery = Delivery.take(flags)
    return delivery.run(lambda watcher: api.resume(run, watcher=watcher, **flags))


@click.command()
@run_argument
@output_options
@tasks_option
def show(run: str, **flags: Any) -> None:
    """Print or export a run's result again, with no model call.

    \b
    Example:
      moot show last --out report.html
    """
    from engine import api
    from engine.commands.delivery import Delivery, stored

    delivery = Delivery.take(flags)
    result = api.show(run)
    delivery.deliver(result, stored(result))


@click.command()
@click.argument("name", type=click.Choice(_SCHEMAS, case_sensitive=False), default="result")
def schema(name: str) -> None:
    """Print the JSON Schema of the result, or of one of its parts.

    \b
    Example:
      moot schema decision
    """
    import engine

    model = getattr(engine, "PRD" if name == "prd" else name.capitalize())
    print_json(model.model_json_schema(mode="serialization"))
