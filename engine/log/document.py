"""A record's Markdown, whoever wrote it: find its fields and sections, and change single lines of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.safe import one_line

# What templates call each field and section, in lower case. The first name is MADR 4's.
NAMES = {
    "status": ("status", "state", "状态", "狀態", "决策状态"),
    "date": ("date", "日期", "决策日期"),
    "deciders": ("decision-makers", "deciders", "decision makers", "决策者", "决策人"),
    "superseded_by": ("superseded by", "superseded-by", "superseded_by"),
    "context": ("context and problem statement", "context", "background", "problem statement", "problem",
                "problem description", "issue", "motivation", "why",
                "背景和问题陈述", "背景与问题陈述", "背景与问题", "背景", "上下文"),
    "drivers": ("decision drivers", "drivers", "constraints", "决策驱动因素", "决策因素"),
    "options": ("considered options", "options considered", "options", "alternatives considered",
                "alternatives", "备选方案", "考虑的方案", "候选方案"),
    "decision": ("decision outcome", "decision", "proposal", "决策结果", "决策", "决定", "结论"),
    "consequences": ("consequences", "negative consequences", "implications", "后果", "影响", "结果"),
    "confirmation": ("confirmation", "validation", "确认", "验证"),
    "reversal": ("what would reverse this", "revisit when", "revisit if", "何时应推翻本决策"),
    "cases": ("pros and cons of the options", "pros and cons", "各方案的优缺点", "方案的优缺点"),
    "more": ("more information", "links", "notes", "references", "更多信息", "参考"),
}  # fmt: skip
# A status that withdraws comes first, since people add it and leave the old one standing.
_STATUSES = {
    "superseded": r"super[sc]eded|replaced by|(?:已被?|被).*(?:取代|替代)",
    "deprecated": r"deprecated|obsolete|已?(?:弃用|废弃|废止)",
    "rejected": r"rejected|declined|已?(?:拒绝|否决)",
    "accepted": r"accepted|approved|adopted|decided|已?(?:接受|采纳|通过|批准)",
    "proposed": r"proposed|已?(?:提议|提案)中?",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FIELD = re.compile(
    r"(\ufeff?[\s>*+|_-]*([^\W\d][\w -]*?)[*_\s]*[:：|](?:[*_]{2}(?=\s|$))?[ \t]*)(.*?)([ \t|]*)"
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_NUMBERED = re.compile(r"^\[?(?:ADR[\s_-]*\d+\]?\s*[.:：–—-]?|\d+\s*(?:[:：、]|[.–—-]\s))\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    title: str
    level: int
    start: int
    """The index of its heading's line; `body` is that of the line after the heading."""
    body: int
    end: int
    """Where the next heading of any level begins."""
    role: str | None


@dataclass(frozen=True)
class Field:
    line: int
    before: str
    value: str
    after: str = ""


class Document:
    """Lines keep their own endings, so that whatever is not changed is written back as it was."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines: list[str] = _LINE.findall(text)
        self.bare = [line.rstrip("\r\n") for line in self.lines]
        ending = re.search(r"\r\n|\r|\n", text)
        self.newline = ending[0] if ending else "\n"
        rules = [index for index, line in enumerate(self.bare) if line.strip("\ufeff \t") == "---"]
        opens = len(rules) > 1 and not "".join(self.bare[: rules[0]]).strip("\ufeff \t")
        self.front = rules[1] if opens else 0
        """The line that closes the front matter; 0 with none."""

    @cached_property
    def sections(self) -> list[Section]:
        skipped = self.front + bool(self.front)
        text = "\n".join(self.bare[skipped:]).lstrip("\ufeff").replace("\xa0", " ")
        tokens = MarkdownIt().parse("\n" * skipped + text)
        headings = [
            (_words(inline), int(token.tag[1]), token.map[0], token.map[1])
            for token, inline in pairwise(tokens)
            if token.type == "heading_open" and token.map and not token.level
        ]
        ends = [*(heading[2] for heading in headings[1:]), len(self.lines)]
        sections = [
            Section(one_line(title), level, start, body, end, _role(title))
            for (title, level, start, body), end in zip(headings, ends, strict=False)
        ]
        if sections[1:] and all(sections[0].level < other.level for other in sections[1:]):
            sections[0] = replace(sections[0], role=None)  # The title, whatever it says.
        return sections

    def section(self, role: str) -> Section | None:
        return next((section for section in self.sections if section.role == role), None)

    def body(self, role: str) -> str:
        section = self.section(role)
        return _COMMENT.sub("", "\n".join(self.bare[section.body : section.end])).strip() if section else ""

    @property
    def title(self) -> str:
        named = next((field.value.strip("\"'") for field in self._labelled(("title",))), "")
        first = self.sections[0] if self.sections else None
        heading = first.title if first and not first.role else ""
        return _NUMBERED.sub("", heading if heading and first and first.level == 1 else named or heading)

    @property
    def status(self) -> str:
        """One of the usual five, else the record's own word for it, else `unknown`."""
        stated = [field.value for field in self.fields("status")]
        if any(
            _plain(field.value) not in ("", "null", "none", "n/a") for field in self.fields("superseded_by")
        ):
            return "superseded"
        return known_status(*stated) or next(filter(None, map(_plain, stated)), "unknown")

    def fields(self, role: str) -> list[Field]:
        """Its value in the front matter, a list or a table at the top; then the lines under its heading."""
        found = list(self._labelled(NAMES[role]))
        if section := self.section(role):
            text = "\n".join(self.bare[section.body : section.end])
            lines = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text).split("\n")
            found += [
                Field(index, "", line) for index, line in enumerate(lines, section.body) if line.strip()
            ]
        return found

    def _labelled(self, names: tuple[str, ...]) -> Iterator[Field]:
        prose = ("context", "decision", "options")
        top = next((s.start for s in self.sections if s.role in prose), len(self.lines))
        fenced = False
        for index, line in enumerate(self.bare[:top]):
            fenced ^= line.lstrip().startswith(("```", "~~~"))
            cells = line.split("|")
            if len(cells) > 3 and sum(bool(_role(cell)) for cell in cells) > 1 and index + 2 < top:
                # A table with the names in its header, and the values in its first row.
                row = self.bare[index + 2].split("|")
                for n in (n for n, cell in enumerate(cells[: len(row) - 1]) if _plain(cell) in names):
                    before, after = "|".join(row[:n]), "|".join(row[n + 1 :])
                    yield Field(index + 2, f"{before}| ", row[n].strip(), f" |{after}")
                continue
            match = _FIELD.fullmatch(re.sub(r"^##+ ", lambda marks: " " * len(marks[0]), line))
            nested = index < self.front and line[:1].isspace()
            if match and match[2].lower() in names and not (nested or fenced):
                yield Field(index, line[: match.end(1)], match[3], match[4])

    def with_value(self, field: Field, value: str) -> "Document":
        ending = self.lines[field.line][len(self.bare[field.line]) :]
        before, after, end = field.before, field.after, field.line + 1
        if field.line < self.front:
            before = before.rstrip() + " "
            # In YAML a value may go on below its key, as a list does.
            while end < self.front and re.match(r"\s+\S|- ", self.bare[end]):
                end += 1
        elif before.endswith(":"):
            before += " "
        elif after == "|" and not field.value:
            before, after = before.rstrip() + " ", " |"
        line = before + value + after + ending
        return Document("".join([*self.lines[: field.line], line, *self.lines[end:]]))

    def with_lines(self, index: int, *lines: str) -> "Document":
        head = "".join(self.lines[:index])
        head += self.newline * bool(head and not head.endswith(("\n", "\r")))
        tail = "".join(self.lines[index:])
        if not head and tail.startswith("\ufeff"):
            head, tail = tail[0], tail[1:]
        return Document(head + "".join(line + self.newline for line in lines) + tail)


def _plain(value: str) -> str:
    """Without comments, what is struck out, links' targets, emphasis and emoji."""
    value = re.sub(r"<!--.*?-->|~~.*?~~|(?<=\])\([^)]*\)|\s#\s.*", "", value)
    return re.sub(r"^\W+|[^\w)）]+$", "", one_line(re.sub(r"[*_`\[\]]", "", value))).lower()


def known_status(*values: str) -> str | None:
    # "Accepted, superseded by 12" is superseded, but "Accepted. Supersedes 3" and "not accepted" are not.
    unlinked = [_plain(re.sub(r"(?<=\w) ?\[[^\]]*\]\([^)]*\)", " ", value)) for value in values]
    clauses = [each.strip() for value in unlinked for each in re.split(r"[,;.(，；。（]| - ", value)]
    return next((name for name, words in _STATUSES.items() if any(re.match(words, c) for c in clauses)), None)


def _words(heading: Token) -> str:
    return "".join(part.content for part in heading.children or [] if part.type != "html_inline")


def _role(heading: str) -> str | None:
    """Headings may be numbered, or given in two languages."""
    names = [re.sub(r"^[\W\d]+|\W+$", "", name) for name in re.split(r"[(（/)）]", heading.lower())]
    return next((role for name in names for role, known in NAMES.items() if name in known), None)
