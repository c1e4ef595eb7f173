"""What every page shares: escaping, the style sheet, and a policy that lets nothing else load."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from engine.language import is_chinese
from engine.render.labels import Labels
from engine.safe import strip_controls

_HERE = Path(__file__).parent


def _without_controls(value: object) -> object:
    # Value by value: over a whole page, an escape sequence could span two and take the tags between.
    return strip_controls(value) if type(value) is str else value


@cache
def _environment(folders: tuple[Path, ...]) -> Environment:
    return Environment(
        loader=FileSystemLoader([*folders, _HERE / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_without_controls,
        extensions=["jinja2.ext.do"],
    )


def render(
    template: str, t: Labels, sheets: Sequence[str], folders: tuple[Path, ...] = (), **context: object
) -> str:
    """Fill a template that extends `shell.html`. What `folders` hold comes before the shared templates."""
    paths = [_HERE / "styles" / f"{name}.css" for name in ("base", *sheets)]
    paths += [path for folder in reversed(folders) for path in folder.glob("style.css")]
    style = "".join(path.read_text(encoding="utf-8") for path in paths)
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return (
        _environment(folders)
        .get_template(template)
        .render(
            lang_tag=_language_tag(t.lang),
            style=Markup(style),
            policy=f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'",
            t=t,
            _=t.gettext,
            ngettext=t.ngettext,
            pgettext=t.pgettext,
            **context,
        )
    )


def _language_tag(lang: str) -> str:
    """The tag picks the fonts and the line breaking, so `--lang Chinese` must become a real one."""
    return "zh" if is_chinese(lang) and not lang.lower().startswith("zh") else lang
