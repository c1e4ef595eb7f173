"""The command that applies a review's patches."""

import shlex

import click

from engine.commands.common import run_argument

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


@click.command()
@run_argument
@click.option(
    "--only", multiple=True, metavar="OBJECTION", help="Take only this finding's patch. Repeatable."
)
@click.option("--write", is_flag=True, help="Change the files. Without it, the diff is only shown.")
def fix(run: str, only: tuple[str, ...], write: bool) -> int:
    """Show a review's patches as a diff, or apply them.

    Every other byte is kept, and a file that has changed since the review is refused. It calls no model.

    \b
    Example:
      moot fix last --only O3 --write
    """
    from engine.jobs.lineage import finished
    from engine.kinds.review.fixing import plan_fixes
    from engine.runs.store import open_run
    from engine.settings import load_settings

    stored = open_run(load_settings().home, run)
    result = finished(stored)
    fixes, written = plan_fixes(result, stored.inputs(), only), False
    for each in fixes:
        name, ids = each.document.name, ", ".join(edit.finding.id for edit in each.edits)
        for row in each.diff().splitlines():
            click.secho(row, fg=_COLOURS.get(row[:1]))
        for finding, reason in each.left.items():
            _say(f"The patch of {finding} is left out, since {reason}.")
        if each.content is None:
            by_hand = _by_hand(each.document.format, stored.id)
            _say(f"Moot cannot write {name}, of which it reads only the text. {by_hand}")
        elif ids and write:
            each.write()
            written = True
            _say(f"Wrote {name}: {ids}.")
        elif ids:
            _say(f"Add --write to apply these to {name}: {ids}.")
    if not fixes:
        _say("No upheld finding has a patch.")
    if not only and (rest := [each.id for each in result.standing() if each.patch is None]):
        _say(f"These have no patch and need an author: {', '.join(rest)}.")
    if written:
        again = shlex.join(["moot", "review", *result.brief.files, "--since", stored.id])
        _say(f"To see what is left: {again}")
    return 2 if write and fixes and not written else 0


def _by_hand(file_format: str, run_id: str) -> str:
    if file_format == "docx":
        return f"`moot show {run_id} --out commented.docx` makes a copy with each patch as a comment."
    return "Make these changes in the document that it was made from."


def _say(message: str) -> None:
    click.echo(message, err=True)
