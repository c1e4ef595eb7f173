"""Which parts of a Markdown file are prose."""

import pytest

from engine.checks.load import load_checklists
from engine.checks.rules import check_document
from engine.records.evidence import Source

CORE = load_checklists(["core"])


def found(text, format="markdown"):
    hits = check_document(CORE, Source(name="spec", format=format, text=text), "en")
    return [(hit.line, hit.check.removeprefix("core.")) for hit in hits if hit.line]


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\nsize: TBD\n\nThe fee is TBD.",
        "~~~\nsize: TBD\n\nThe fee is TBD.",
        "````\n```\n\nThe fee is TBD.",
        "```yaml\nsize: TBD\n\nThe fee is TBD.\n\n```sh\necho TBD\n```",
        "> ```\n> size: TBD\n>\n> The fee is TBD.",
    ],
)
def test_an_unclosed_fence_is_a_finding_and_the_rest_is_checked(text):
    assert found(text) == [(1, "unclosed-fence"), (4, "placeholder")]


def test_plain_text_has_fences_too():
    text = "```yaml\nsize: TBD\n\nThe fee is TBD."
    assert found(text, "text") == [(1, "unclosed-fence"), (4, "placeholder")]
    assert found(f"{text}\n```", "text") == []


@pytest.mark.parametrize(
    "text",
    [
        "```\nTBD\n\nTBD\n```",
        "````md\n```sh\n\nTBD\n```\n````",
        "- Run:\n  ```\n  TBD\n\n  TBD\n  ```",
        "- Run:\n  ```\n  TBD\n- Then stop.",
        "Run:\n\n    size = TBD",
        "!!! note\n    ```\n    TBD\n    ```\n\n        TBD",
        "The fee is ~~TBD~~ $5.",
        "The fee is <del>TBD</del> <ins>$5</ins>.",
        'The fee is <S>TBD</S><strike>TBC</strike><del datetime="2027">TODO</del> $5.',
        'The fee is <span style="text-decoration: line-through">TBD</span> $5.',
        "- ~~It must be\n  fast.~~",
        "<del>\n\n## Old\n\nThe fee is TBD.\n\n</del>",
        "See ~~[fees](#fees)~~ the price list.",
    ],
)
def test_code_and_struck_text_draw_nothing(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "!!! warning\n\n    The fee is TBD.",
        '??? note "Fees"\n\n\tThe fee is TBD.',
        'Prices:\n???+ info inline end "Fees"\n    - The fee is TBD.',
        '=== "Web"\n    !!! tip\n        The fee is TBD.',
        "- Prices\n  !!! note\n      The fee is TBD.",
        "!!! note\n    Paid.\nThe fee is TBD.",
        "Retry after\n\n??? seconds",
        "<del>Free.</del>\n\n<del>$4</del> TBD <del>$5</del>",
    ],
)
def test_admonitions_tabs_and_what_is_not_struck_are_prose(text):
    assert found(text) == [(3, "placeholder")]
