"""What every page shares: escaping, the style sheet, and a policy that lets nothing else load."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from engine.language import is_chinese, say
from engine.safe import strip_controls

_PACKAGE = "engine.render.html"


def _without_controls(value: object) -> object:
    # Value by value: over a whole page, an escape sequence could span two and take the tags between.
    return strip_controls(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_without_controls,
        extensions=["jinja2.ext.do"],
    )


def render(template: str, lang: str, sheets: Sequence[str], **context: object) -> str:
    """Fill a template that extends `shell.html`, with the named style sheets after the base one."""
    folder = files(_PACKAGE) / "styles"
    style = "".join((folder / f"{name}.css").read_text(encoding="utf-8") for name in ("base", *sheets))
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return (
        _environment()
        .get_template(template)
        .render(
            lang_tag=_language_tag(lang),
            style=Markup(style),
            policy=f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'",
            say=partial(say, lang),
            **context,
        )
    )


def _language_tag(lang: str) -> str:
    """The tag picks the fonts and the line breaking, so `--lang Chinese` must become a real one."""
    return "zh" if is_chinese(lang) and not lang.lower().startswith("zh") else lang
