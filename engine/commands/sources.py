"""`moot sources`."""

import click

from engine.commands.common import print_json


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False))
@click.option("--text", "with_text", is_flag=True, help="Also print the text, as a model would get it.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def sources(paths: tuple[str, ...], with_text: bool, as_json: bool) -> None:
    """Show what a run would read and send.

    Lists each file with its size in tokens, what is skipped and why, and what could not be read as a
    person sees it. No model is called.

    \b
    Example:
      moot sources samples/scope --text
    """
    from dataclasses import asdict

    from engine.evidence.library import Library
    from engine.evidence.load import load_sources, reading_warnings
    from engine.safe import strip_controls
    from engine.settings import load_settings

    settings = load_settings()
    loaded = load_sources(paths, home=settings.home, encoding=settings.encoding)
    sized = [(source, Library([source]).tokens) for source in loaded.sources]
    if as_json:
        listed = [
            {"source": source.name, "format": source.format, "tokens": tokens}
            | ({"text": source.text} if with_text else {})
            for source, tokens in sized
        ]
        skipped = list(map(asdict, loaded.skipped))
        print_json({"sources": listed, "skipped": skipped, "warnings": loaded.warnings})
        return
    if with_text:
        for source in loaded.sources:
            click.echo(f"==> {source.name} <==\n{source.text.rstrip()}\n")
    for source, tokens in sized:
        click.echo(f"{tokens:>10,}  {source.name}")
    for skip in loaded.skipped:
        click.echo(f"{'skipped':>10}  {skip.source} ({skip.reason})")
    click.echo(f"{sum(tokens for _, tokens in sized):>10,}  tokens in all, estimated")
    for warning in (warning for source in loaded.sources for warning in reading_warnings(source, "en")):
        click.echo(f"Warning: {strip_controls(warning)}")
