"""The output language, and the gettext catalogues of the sentences that code writes in it."""

import gettext
import io
import re
from functools import cache
from pathlib import Path

LOCALE_DIR = Path(__file__).parent / "locale"
"""A folder of `.po` files for each language."""

HAN = "\u3400-\u9fff"
"""Chinese characters, as a range for a pattern."""
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_NAMES = {"en": "English", "zh": "Simplified Chinese", "zh-tw": "Traditional Chinese"}


def detect_language(text: str) -> str:
    """Return `zh` or `en`. Words are counted, since Chinese briefs are full of English product names."""
    return "zh" if len(_HAN.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"


def is_chinese(lang: str) -> bool:
    return lang.lower().startswith(("zh", "chinese", "中文"))


def language_name(lang: str) -> str:
    """The language as a prompt names it."""
    return _NAMES.get(lang.lower(), lang)


def translate(lang: str, message: str, /, **values: object) -> str:
    """The message in `lang`, or in English if that has no catalogue, with its `{placeholders}` filled in."""
    return _catalogue(lang).gettext(message).format_map(values)


def translate_plural(lang: str, one: str, many: str, count: int, /, **values: object) -> str:
    """As `translate`, in the form that fits `{count}`."""
    return _catalogue(lang).ngettext(one, many, count).format(count=count, **values)


def translate_in(lang: str, context: str, message: str, /, **values: object) -> str:
    """As `translate`, for English that reads differently in another language from place to place."""
    return _catalogue(lang).pgettext(context, message).format_map(values)


def translatable(message: str) -> str:
    """Mark a message for the catalogues, where it is translated later, once the language is known."""
    return message


@cache
def _catalogue(lang: str) -> gettext.NullTranslations:
    code = "zh" if is_chinese(lang) else re.split(r"[^a-z]", lang.lower())[0]
    translations = gettext.NullTranslations()
    for path in sorted(LOCALE_DIR.glob(f"{code}/*.po")) if code else []:
        import polib

        compiled = polib.pofile(str(path)).to_binary()
        translations.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))
    return translations
