"""The elements of a PRD: who owns each, and what a model writes for it."""

from collections.abc import Iterable

from engine.debate.kind import ElementType, must_labels
from engine.debate.schema import Schema, many, one_of, record, text
from engine.kinds.parts import RISK_FIELDS
from engine.records.base import PRIORITIES

TYPES = {
    "note": ElementType("B", "planner"),
    "persona": ElementType("U", "planner"),
    "constraint": ElementType("C", "planner"),
    "goal": ElementType("G", "planner"),
    "non_goal": ElementType("N", "planner"),
    "competitor": ElementType("X", "analyst"),
    "differentiation": ElementType("DF", "analyst", fixed=True),
    "module": ElementType("M", "architect"),
    "detail": ElementType("D", "writer", parent="module", fixed=True),
    "requirement": ElementType("R", "writer", parent="module"),
    "non_functional": ElementType("NF", "writer"),
    "metric": ElementType("SM", "writer"),
    "entity": ElementType("E", "modeller"),
    "risk": ElementType("K", "writer"),
    "question": ElementType("Q", "writer"),
}

_FIELDS: dict[str, dict[str, Schema]] = {
    "note": {
        "topic": one_of(["background", "positioning", "value_proposition"]),
        "text": text("one paragraph"),
    },
    "persona": {"name": text("a role"), "needs": text("their situation, and what they need")},
    "constraint": {"statement": text("a limit that the brief or the facts set")},
    "goal": {"statement": text("an outcome, not a feature"), "measure": text("metric, target and date")},
    "non_goal": {"statement": text("something left out that a reader might expect")},
    "competitor": {
        "name": text("a product or a workaround"),
        "strengths": text("one sentence"),
        "weaknesses": text("one sentence"),
        "our_difference": text("one sentence"),
    },
    "differentiation": {"text": text("one paragraph")},
    "module": {
        "name": text("two or three words"),
        "responsibility": text("one sentence"),
        "features": many(record(name=text("a capability"), priority=one_of(PRIORITIES)), least=1),
    },
    "detail": {
        "description": text("one or two sentences"),
        "business_rules": many(text("a rule that no requirement states")),
        "interactions": many(text("what the user sees or does, and the response")),
        "main_flow": many(text("one step")),
        "branch_flows": many(text("if this, then that")),
        "exception_flows": many(text("a failure, what the system does and what the user sees")),
        "analytics_events": many(text("event_name: its trigger (its properties)")),
    },
    "requirement": {
        "statement": text("one testable behaviour"),
        "priority": one_of(PRIORITIES),
        "acceptance": many(
            record(given=text("a state"), when=text("an action"), then=text("an observable result")), least=1
        ),
    },
    "non_functional": {
        "category": text("one word"),
        "statement": text("a requirement with its number"),
        "verification": text("how it is tested"),
    },
    "metric": {
        "name": text("a metric"),
        "target": text("from what, to what, by when"),
        "method": text("how it is counted"),
    },
    "entity": {
        "name": text("a noun"),
        "fields": many(text("name: type, and its constraints"), least=1),
        "relations": many(text("a relation, with its cardinality")),
    },
    "risk": RISK_FIELDS,
    "question": {"question": text("what must be found out, from whom, and what it holds up")},
}


def fields_of(type_name: str, musts: Iterable[str] = (), modules: Iterable[str] = ()) -> dict[str, Schema]:
    fields, labels, module_ids = dict(_FIELDS[type_name]), must_labels(musts), list(modules)
    if type_name == "requirement" and labels:
        fields["covers"] = many(one_of(labels, "must-have label"))
    if type_name == "module" and module_ids:
        fields["depends_on"] = many(one_of(module_ids, "module id"))
    return fields
