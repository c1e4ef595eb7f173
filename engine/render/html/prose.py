"""A model's text as markup: escaped, with citations and figures as buttons, and unsourced figures marked."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from engine.checks.figures import KnownFigures
from engine.records.result import BaseResult
from engine.records.workings import FigureLink
from engine.render.labels import Labels
from engine.render.phrases import fact_origin
from engine.safe import strip_controls
from engine.workings.prose import links

_FACT_ID = r"(?<![A-Za-z0-9])F\d+(?![A-Za-z0-9])"
_BRACKETED_IDS = rf"[(\[（【]{_FACT_ID}(?:[,;，、 ]+{_FACT_ID})*[)\]）】]"
_SPECIAL = re.compile(rf"`(?P<code>[^`\n]+)`|(?P<group>{_BRACKETED_IDS})|{_FACT_ID}")
_SECTION_HEADING_LEVEL = 2


class Prose:
    def __init__(self, result: BaseResult, t: Labels) -> None:
        self.cited: set[str] = set()
        """The facts cited so far."""
        self._facts = {fact.id: fact for fact in result.facts}
        self._parts = result.parts()
        self._workings = {working.id: working for working in result.workings}
        self._titles = {fact.id: fact_origin(fact, t) for fact in result.facts}
        self._titles |= {working.id: working.label for working in result.workings}
        self._links: dict[str, list[FigureLink]] = defaultdict(list)
        for link in result.figures:
            self._links[link.where].append(link)
        self._tag = t.gettext("unsourced")
        self._unsourced: dict[str, set[str]] = defaultdict(set)
        for item in result.unsourced_figures:
            self._unsourced[item.where].add(item.figure)

    def text(self, text: str, facts: Sequence[str] = (), where: str = "", near: Sequence[str] = ()) -> Markup:
        """The text of the part or field `where`, then the `facts` (or workings) that it does not lead to.

        Its figures may also come from those that are `near`, which get no tag.
        """
        cited: set[str] = set()
        body = self._inline(text, [*facts, *near], where, cited)
        return body + self.cite(fact for fact in facts if fact not in cited)

    def cite(self, facts: Iterable[str]) -> Markup:
        in_order = sorted(set(facts), key=lambda fact: (len(fact), fact))
        return Markup().join(Markup(" ") + self._button(fact) for fact in in_order)

    def figure(self, text: str, origin: str) -> Markup:
        """A figure that opens its working or its quote."""
        return self._button(origin, "figure", text)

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
        origins = self._origins(text, facts, where)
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
            pieces += [self._marked(text[end : match.start()], where, origins, cited), markup]
            end = match.end()
        return Markup().join([*pieces, self._marked(text[end:], where, origins, cited)])

    def _origins(self, text: str, cited: Collection[str], where: str) -> dict[str, str]:
        """By figure. Where the run stored no link, one is sought in what the text or its part cites."""
        cited = [*cited, *self._parts[where].facts] if where in self._parts else cited
        facts = [self._facts[name] for name in cited if name in self._facts]
        workings = [self._workings[name] for name in cited if name in self._workings]
        sought = links(where, text, workings, facts) if facts or workings else ()
        return {link.figure: link.working or link.fact or "" for link in (*sought, *self._links[where])}

    def _marked(self, text: str, where: str, origins: dict[str, str], cited: set[str]) -> Markup:
        unsourced = self._unsourced[where]
        known = {figure for figure in (*unsourced, *origins) if figure and figure in text}
        if not known:
            return escape(text)
        # Every figure is matched whole, so that a `5` marks no part of `15`, `5%` or `5 million`.
        figures = sorted(known.union(KnownFigures(()).unsourced(text)), key=len, reverse=True)
        whole = rf"(?<![A-Za-z\d])(?<!\d[.,])({'|'.join(map(re.escape, figures))})(?![.,]?\d)"

        def marked(piece: str) -> str:
            if piece in unsourced:
                return Markup('<mark class="unsourced">{}<small> {}</small></mark>').format(piece, self._tag)
            if piece in origins:
                cited.add(origins[piece])
                return self.figure(piece, origins[piece])
            return piece

        return Markup().join(map(marked, re.split(whole, text)))

    def _button(self, origin: str, look: str = "cite", text: str = "") -> Markup:
        """It opens a dialog, which gives the focus back. A browser without `command` opens a popover."""
        if origin not in self._titles:
            return escape(text or origin)
        self.cited.add(origin)
        panel = f"quote-{origin}" if origin in self._facts else f"working-{origin}"
        return Markup(
            '<button class="{0}" command="show-modal" commandfor="{1}" popovertarget="{1}" data-origin="{2}" '
            'title="{3}">{4}</button>'
        ).format(look, panel, origin, strip_controls(self._titles[origin]), strip_controls(text or origin))
