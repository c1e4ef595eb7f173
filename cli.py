"""Moot's command line. A command's module is imported only when it is asked for."""

import sys
from importlib import import_module

import click

from engine.commands.process import set_up
from engine.errors import MootError, NothingToReviewError
from engine.safe import strip_controls

_MODULES = {
    "decide": "jobs",
    "prd": "jobs",
    "write": "jobs",
    "review": "jobs",
    "fix": "fix",
    "sources": "sources",
    "revise": "revisit",
    "overrule": "revisit",
    "resume": "revisit",
    "show": "revisit",
    "record": "record",
    "runs": "history",
    "diff": "history",
    "trace": "history",
    "checklist": "checklist",
    "compare": "measure",
    "batch": "measure",
    "bench": "bench",
    "mcp": "mcp",
    "doctor": "doctor",
    "schema": "revisit",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"engine.commands.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except NothingToReviewError:
            if not ctx.params["hook"]:
                raise
            return _fail("Nothing was reviewed, since every file is empty.", 0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="moot")
@click.option("--hook", is_flag=True, help="For a commit hook: if every file is empty, warn and exit 0.")
def moot(hook: bool) -> None:
    """Settle a contested question, or harden a document, by a short debate over your own sources.

    RUN is a run's id, the start of one, or `last`.

    \b
    Example:
      moot decide --brief samples/scope/brief.yaml
    """


def main() -> int:
    set_up()
    try:
        return int(moot.main(prog_name="moot", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message(), err=True)
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "moot"
        return _fail(f"{error.format_message()} See `{command} --help`.", 2)
    except MootError as error:
        return _fail(str(error), error.exit_code)
    except OSError as error:
        return _fail(f"{error.filename or 'Output'}: {error.strerror}. Any run is kept; see `moot runs`.", 3)
    except (click.Abort, KeyboardInterrupt):
        return _fail("Interrupted.", 130)


def _fail(message: str, exit_code: int) -> int:
    click.echo(f"moot: {' '.join(strip_controls(message).splitlines())}", err=True)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
