"""The figures in a result that neither the brief nor the sources hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from engine.checks.arithmetic import worked_out
from engine.checks.meanings import Figure, figures_in, meanings_in
from engine.records.transcript import Element

_LABELS = (
    "steps?|sections?|options?|phases?|stages?|rounds?|lines?|pages?|rows?|chapters?|figure|table|appendix"
    "|tier|level|version|clause|article|paragraph|milestone|sprint|priority|scenario"
)
_STANDARDS = "HTTPS?|RFC|PEP|ISO|IEC|IEEE|WCAG|TLS|OAuth|SOC|AES|SHA|RSA|UTF|OpenAPI|GB/T"
_NOT_A_MEASURE = r"(?![\d%]|[.,]\d| ?(?:ms|seconds?|minutes?|hours?|days?|weeks?|months?|times)\b)"
_NOT_FIGURES = re.compile(
    "|".join(
        [
            r"^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)",
            r"`[^`\n]+`",
            r"https?://[!-~]+",
            r"(?<![\w./-])[\w./-]{1,200}\.[a-z]{2,4}:\d+(?:-\d+)?",
            r"^[ \t>*#-]*\d{1,3}(?:\.\d+)*(?:[.)] |[、）]|\.(?=[^\x00-\x7f]))",
            r"^(?:#+ \d{1,2}(?:\.\d+)* |\d{1,2}(?:\.\d+)+ (?=[A-Z][a-z]))",
            r"(?:^|(?<=[:;.,：；。，] )|(?<=[：；。，])|(?<=and )|(?<=or ))[(（]?\d{1,2}[)）]",
            r"\[\^?\d{1,3}\]|#\d+|\b24[/x×]7\b|7 ?[x×*] ?24(?: ?小时)?",
            rf"(?i:(?<!per )(?<!each )\b(?:{_LABELS})) \d{{1,3}}(?:\.\d+)*"
            rf"(?:(?:[-–]| and | or )\d{{1,3}})?{_NOT_A_MEASURE}",
            rf"(?<![A-Za-z])(?i:{_STANDARDS})[ /-]?\d+(?:[.:-]\d+)*",
            r"(?i:\b(?:status|code|error|returns?(?: an?)?)|状态码|返回)"
            r" ?[2-5][0-2]\d(?! [a-z]+s\b| ?[条个\d])",
            r"第 ?[\d一二三四五六七八九十]+|(?:方案|选项|步骤|阶段|周|星期)[一二三四五六七八九]",
            r"(?:方案|选项|步骤|阶段) ?\d(?![\d.%万千天个周年])",
        ]
    ),
    re.MULTILINE,
)
_BATCH_CHARS = 100_000


class KnownFigures:
    """The figures of some texts. They are read only as far as a question needs, and never twice."""

    def __init__(self, texts: Iterable[str]) -> None:
        # The brief and short notes come first: they settle most questions before a big export is opened.
        self._unread = (batch for text in sorted(texts, key=len) for batch in _batches(text))
        self._known: defaultdict[str, set[float]] = defaultdict(set)

    def unsourced(self, text: str) -> list[str]:
        """The figures of `text`, as written and each once, that are neither known nor rightly derived."""
        prose = _NOT_FIGURES.sub(lambda match: "\0" * len(match[0]), text)
        figures = list(figures_in(prose))
        derived: list[Figure] = []

        def holds(figure: Figure) -> bool:
            repeats = any(need in earlier.gives for earlier in derived for need in figure.needs)
            return not figure.needs or repeats or self._supports(figure)

        for result, operands in worked_out(prose, figures):
            # The 1 of "1 - 20%" and the 100 of "× 100 = 25%" are part of what a percentage means.
            whole = (
                (1, 100) if any("%" in text[part.start : part.end] for part in [result, *operands]) else ()
            )
            constants = [part for part in operands if part.number in whole and not part.measure]
            if all(part in constants or holds(part) for part in operands):
                derived += [result, *constants]
        return _as_written(text, [figure for figure in figures if not holds(figure)])

    def claimed(self, text: str, element: Element | None) -> list[str]:
        """The unsourced figures of an element's text, less the example values that its tests set up."""
        tests = element.content.get("acceptance", []) if element else []
        examples = set(self.unsourced("\n".join(test[part] for test in tests for part in ("given", "when"))))
        if element and examples:
            examples -= set(self.unsourced(element.content["statement"]))
        return [figure for figure in self.unsourced(text) if figure not in examples]

    def _supports(self, figure: Figure) -> bool:
        while not any(amount in self._known[dimension] for dimension, amount in figure.needs):
            batch = next(self._unread, None)
            if batch is None:
                return False
            for dimension, amount in meanings_in(batch):
                self._known[dimension].add(amount)
        return True


def _batches(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BATCH_CHARS) + 1 or len(text)
        yield text[start:end]
        start = end


def _as_written(text: str, figures: list[Figure]) -> list[str]:
    spans: list[tuple[int, int]] = []
    for figure in figures:
        is_range = spans and text[spans[-1][1] : figure.start] in ("-", "–", "~", "～", "至", "到")
        spans.append((spans.pop()[0] if is_range else figure.start, figure.end))
    return list(dict.fromkeys(text[start:end] for start, end in spans))
