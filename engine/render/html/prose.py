"""A model's text as markup: escaped, with its citations as buttons and its unsourced figures marked."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from engine.checks.figures import KnownFigures
from engine.records.result import BaseResult
from engine.render.labels import Labels
from engine.render.phrases import fact_location
from engine.safe import strip_controls

_FACT_ID = r"(?<![A-Za-z0-9])F\d+(?![A-Za-z0-9])"
_BRACKETED_IDS = rf"[(\[（【]{_FACT_ID}(?:[,;，、 ]+{_FACT_ID})*[)\]）】]"
_SPECIAL = re.compile(rf"`(?P<code>[^`\n]+)`|(?P<group>{_BRACKETED_IDS})|{_FACT_ID}")
_SECTION_HEADING_LEVEL = 2


class Prose:
    def __init__(self, result: BaseResult, t: Labels) -> None:
        self.cited: set[str] = set()
        """The facts cited so far."""
        self._facts = {fact.id: strip_controls(fact_location(fact, t)) for fact in result.facts}
        self._tag = t.gettext("unsourced")
        self._unsourced: dict[str, set[str]] = defaultdict(set)
        for item in result.unsourced_figures:
            self._unsourced[item.where].add(item.figure)

    def text(self, text: str, facts: Sequence[str] = (), where: str = "") -> Markup:
        """The text of the part or field `where`, then those of `facts` that it does not cite itself."""
        cited: set[str] = set()
        body = self._inline(text, facts, where, cited)
        return body + self.cite(fact for fact in facts if fact not in cited)

    def cite(self, facts: Iterable[str]) -> Markup:
        in_order = sorted(set(facts), key=lambda fact: (len(fact), fact))
        return Markup().join(Markup(" ") + self._button(fact) for fact in in_order)

    def markdown(self, body: str, facts: Sequence[str], where: str) -> Markup:
        parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])

        def text_rule(_: object, tokens: Sequence[Token], index: int, *__: Any) -> str:
            return str(self._inline(tokens[index].content, facts, where, set()))

        parser.add_render_rule("text", text_rule)
        parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
        parser.add_render_rule("table_close", lambda *_: "</table></div>")
        tokens = parser.parse(strip_controls(body))
        top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=0)
        for token in tokens:
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(6, int(token.tag[1]) - top + _SECTION_HEADING_LEVEL + 1)}"
            # The page's policy forbids style attributes, which is how columns are aligned.
            if alignment := token.attrs.pop("style", None):
                token.attrs["class"] = str(alignment).replace("text-align:", "align-")
        return Markup(parser.renderer.render(tokens, parser.options, {}))

    def _inline(self, text: str, facts: Collection[str], where: str, cited: set[str]) -> Markup:
        text, pieces, end = strip_controls(text), [], 0
        for match in _SPECIAL.finditer(text):
            ids = re.findall(_FACT_ID, match[0])
            if match["code"]:
                markup = Markup("<code>{}</code>").format(match["code"])
            # A bare `F1` that the part does not cite may well be a score or a key.
            elif all(fact in (self._facts if match["group"] else facts) for fact in ids):
                cited.update(ids)
                markup = Markup(" ").join(map(self._button, ids))
            else:
                continue
            pieces += [self._marked(text[end : match.start()], where), markup]
            end = match.end()
        return Markup().join([*pieces, self._marked(text[end:], where)])

    def _marked(self, text: str, where: str) -> Markup:
        unsourced = {figure for figure in self._unsourced.get(where, ()) if figure and figure in text}
        if not unsourced:
            return escape(text)
        # Every figure is matched whole, so that an unsourced `5` marks no part of `15`, `5%` or `5 million`.
        figures = sorted(unsourced.union(KnownFigures(()).unsourced(text)), key=len, reverse=True)
        pieces = re.split(rf"(?<![A-Za-z\d])({'|'.join(map(re.escape, figures))})(?!\d)", text)
        mark = Markup('<mark class="unsourced">{}<small> {}</small></mark>')
        return Markup().join(
            mark.format(piece, self._tag) if piece in unsourced else piece for piece in pieces
        )

    def _button(self, fact_id: str) -> Markup:
        if fact_id not in self._facts:
            return escape(fact_id)
        self.cited.add(fact_id)
        return Markup('<button class="cite" popovertarget="quote-{0}" title="{1}">{0}</button>').format(
            fact_id, self._facts[fact_id]
        )
