"""`moot sources`."""

import click

from engine.commands.common import print_json


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False))
@click.option("--text", "with_text", is_flag=True, help="Also print the text, as a model would get it.")
@click.option(
    "--find", "queries", multiple=True, metavar="QUERY", help="Show what a search gets. Repeatable."
)
@click.option(
    "--budget", type=click.IntRange(min=1), default=4000, show_default=True, metavar="TOKENS",
    help="The most that each search may return.",
)  # fmt: skip
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def sources(
    paths: tuple[str, ...], with_text: bool, queries: tuple[str, ...], budget: int, as_json: bool
) -> None:
    """Show what a run would read and send.

    Lists each file with its size in tokens, what is skipped and why, and what could not be read as a
    person sees it. No language model is called.

    \b
    Example:
      moot sources samples/scope --text
      moot sources samples/scope --find "single sign-on" --budget 300
    """
    from dataclasses import asdict

    from engine.evidence.library import Library
    from engine.evidence.load import load_sources, reading_warnings
    from engine.evidence.meaning import Meaning
    from engine.safe import strip_controls
    from engine.settings import load_settings

    if not all(query.strip() for query in queries):
        raise click.UsageError("--find needs some words to search for.")
    settings = load_settings()
    loaded = load_sources(paths, home=settings.home, encoding=settings.encoding)
    sized = [(source, Library([source]).tokens) for source in loaded.sources]
    library = Library(loaded.sources if queries else [])
    meaning = Meaning(lambda text: click.echo(text, err=True))
    used = meaning if settings.search_by_meaning else None
    found = [(query, library.select([query], budget, used, fill=False)) for query in queries]
    if as_json:
        listed = [
            {"source": source.name, "format": source.format, "tokens": tokens}
            | ({"text": source.text} if with_text else {})
            for source, tokens in sized
        ]
        skipped = list(map(asdict, loaded.skipped))
        results = [{"query": query, "passages": [f.model_dump() for f in facts]} for query, facts in found]
        shown = {"sources": listed, "skipped": skipped, "warnings": loaded.warnings + meaning.warnings}
        print_json(shown | ({"found": results} if queries else {}))
        return
    if with_text:
        for source in loaded.sources:
            click.echo(f"==> {source.name} <==\n{source.text.rstrip()}\n")
    for query, facts in found:
        click.echo(
            f"==> {strip_controls(query)} <==" + ("" if facts else "\nNothing was found within the budget.")
        )
        for fact in facts:
            place = f" ({fact.place})" if fact.place else ""
            click.echo(strip_controls(f"{fact.source}:{fact.line_start}{place}\n{fact.quote}\n"))
    for source, tokens in [] if queries else sized:
        click.echo(f"{tokens:>10,}  {source.name}")
    for skip in loaded.skipped:
        click.echo(f"{'skipped':>10}  {skip.source} ({skip.reason})")
    click.echo(f"{sum(tokens for _, tokens in sized):>10,}  tokens in all, estimated")
    warnings = [warning for source in loaded.sources for warning in reading_warnings(source, "en")]
    for warning in warnings + meaning.warnings:
        click.echo(f"Warning: {strip_controls(warning)}")
