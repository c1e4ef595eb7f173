"""Any result with other text in every field."""

from engine.kinds.result import Result

HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> [link](javascript:alert(1)) "
    "![i](http://x.invalid/i) | cell | "
    '\x1b[31mred\x1b]0;title\x07 [bold]rich[/] {{ 7*7 }} "]; click M1 call x() \u202eflip\x00 &amp;\n'
    "# Injected heading\n\n```\n- item\n=HYPERLINK(1) **bold** </td></style>"
)


# Ids, enums and what code writes: every other string comes from a user, a source or a model.
_NOT_PROSE = {
    *(
        "id",
        "run_id",
        "parent_run_id",
        "created_at",
        "kind",
        "mode",
        "lang",
        "status",
        "stop_reason",
        "verdict",
    ),
    *("facts", "certainty", "confidence", "likelihood", "impact", "priority", "severity", "outcome", "topic"),
    *("module", "depends_on", "element", "objection", "action", "by", "raised_by", "decided_by", "where"),
    *("least_certain", "fixes", "scope", "history", "relation"),
    *("total", "value", "expression", "working", "workings", "fact", "trusted"),
}


def with_text(result, change):
    """A copy of the result in which `change` has rewritten every piece of free text."""

    def walk(value, key):
        if isinstance(value, dict):
            if key == "criteria":
                return {change(name): weight for name, weight in value.items()}
            kept = _NOT_PROSE | ({"target"} if "check" in value else set())
            kept |= {"name"} if "span" in value else set()  # An input's name is part of a formula.
            return {name: item if name in kept else walk(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [walk(item, key) for item in value]
        return change(value) if isinstance(value, str) else value

    return Result.model_validate(walk(result.model_dump(), ""))


def hostile(result):
    return with_text(result, lambda text: f"{HOSTILE} {text}")
