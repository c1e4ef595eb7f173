"""A word of a report, before its language is known."""

Label = tuple[str, str]
"""A gettext context and a message. One word needs a context, as it translates differently in each."""


def pgettext(context: str, message: str) -> Label:
    """Mark a label for the catalogues. `Labels` translates it, once the language is known."""
    return context, message
