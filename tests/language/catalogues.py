"""Compare the messages in the source with the catalogues. Run it to list what a translator has left to do."""

from collections import Counter
from string import Formatter

import polib
from babel.messages.extract import extract_from_dir

from engine.language import LOCALE_DIR

_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
# The positions of the context and the message. Objects that know their language offer the second set.
_KEYWORDS = {
    "translate": (2,), "translate_plural": (2, 3), "translate_in": ((2, "c"), 3), "translatable": (1,),
    "_": (1,), "gettext": (1,), "ngettext": (1, 2), "pgettext": ((1, "c"), 2),
}  # fmt: skip


def messages():
    """Each (context, message) in the source, with where it stands."""
    found = {}
    for path, line, message, _, context in extract_from_dir(
        LOCALE_DIR.parent,
        _METHODS,
        {"**.html": {"silent": "false", "extensions": "jinja2.ext.do"}},
        keywords=_KEYWORDS,
    ):
        found.setdefault((context, message if isinstance(message, str) else message[0]), f"{path}:{line}")
    return found


def _placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def problems(folder, wanted):
    entries = [entry for path in sorted(folder.glob("*.po")) for entry in polib.pofile(str(path))]
    known = Counter((entry.msgctxt, entry.msgid) for entry in entries if entry.translated())
    found = [f"missing ({where}): {key[1]!r}" for key, where in wanted.items() if key not in known]
    found += [f"unused: {key[1]!r}" for key in known if key not in wanted]
    found += [f"twice: {key[1]!r}" for key, count in known.items() if count > 1]
    for entry in entries:
        offered = _placeholders(entry.msgid) | _placeholders(entry.msgid_plural)
        if any(_placeholders(text) - offered for text in [entry.msgstr, *entry.msgstr_plural.values()]):
            found.append(f"unknown placeholder: {entry.msgid!r}")
    return found


if __name__ == "__main__":
    wanted = messages()
    for folder in sorted(LOCALE_DIR.iterdir()):
        for problem in problems(folder, wanted):
            print(f"{folder.name}: {problem}")
