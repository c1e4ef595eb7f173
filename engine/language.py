"""The output language, and the sentences that code writes in it."""

import re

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


def say(lang: str, english: str, chinese: str) -> str:
    """Pick the wording for `lang`. Languages other than Chinese get the English one."""
    return chinese if is_chinese(lang) else english
