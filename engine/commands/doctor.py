"""`moot doctor`."""

from typing import Any

import click

from engine.commands.common import model_options, print_json


@click.command()
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def doctor(as_json: bool, **flags: Any) -> None:
    """Show the settings, and try each model.

    Lists every setting with where it came from, and makes one small call to each model. Keys are shown
    by name only. Exits with 3 if a model does not answer.

    \b
    Example:
      moot doctor -m qwen:qwen-plus
    """
    import asyncio
    from dataclasses import asdict

    from engine.errors import ModelError
    from engine.models.health import list_settings, probe_models
    from engine.safe import strip_controls
    from engine.settings import load_settings

    settings = load_settings(**flags)
    listed = list_settings(settings)
    if not as_json:
        width = max(len(setting.name) for setting in listed)
        for setting in listed:
            click.echo(strip_controls(f"{setting.name:<{width}}  {setting.value}  ({setting.origin})"))
    probes = asyncio.run(probe_models(settings, lambda notice: click.echo(notice, err=True)))
    if as_json:
        print_json({"settings": list(map(asdict, listed)), "models": list(map(asdict, probes))})
    else:
        for probe in probes:
            click.echo(strip_controls("\n" + probe.summary()))
    if any(probe.error for probe in probes):
        raise SystemExit(ModelError.exit_code)
