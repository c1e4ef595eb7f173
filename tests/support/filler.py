"""Values that fit a JSON Schema, for a scripted model that has nothing particular to say."""

import random
import re

_SUBJECTS = (
    "The packer", "A regular customer", "The billing service", "Each store manager", "The night shift",
    "An auditor", "The dispatch desk", "A new supplier", "The app", "The finance lead", "A field engineer",
)  # fmt: skip
_VERBS = (
    "confirms", "records", "exports", "rejects", "archives", "compares", "schedules", "approves", "restores",
    "prints", "signs",
)  # fmt: skip
_OBJECTS = (
    "the delivery note", "an overdue invoice", "the stock count", "a refund claim", "the route plan",
    "a damaged parcel", "the weekly rota", "a price change", "the safety log", "an expired permit",
    "the customs form",
)  # fmt: skip
_ENDINGS = (
    "before the depot opens", "after a failed payment", "during the handover", "when the network returns",
    "at the loading bay", "ahead of the audit", "once the buyer replies", "from the head office",
    "on the last working day", "while the van waits", "under the new contract",
)  # fmt: skip


def fill(schema, seed="", position=0):
    """A valid value that depends only on the arguments.

    Texts are sentences that differ with `seed` and with their place. A list has one item, or its minimum.
    A choice is the first one, or the nth in the nth item of a list.
    """
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], seed, position)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][position % len(schema["enum"])]
    kind = schema.get("type", "string")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            parts = schema.get("properties", {})
            return {name: fill(part, f"{seed}.{name}", position) for name, part in parts.items()}
        case "array":
            count = min(max(schema.get("minItems", 1), 1), schema.get("maxItems", 1_000))
            return [fill(schema["items"], f"{seed}[{index}]", index) for index in range(count)]
        case "integer" | "number":
            return min(max(schema.get("minimum", 1), 3), schema.get("maximum", 3))
        case "boolean":
            return True
        case "null":
            return None
    advised = re.search(r"At most (\d+) characters", schema.get("description", ""))
    longest = int(advised[1]) if advised else schema.get("maxLength")
    return _sentences(random.Random(seed), schema.get("minLength", 1))[:longest].strip()


def _sentences(dice, least):
    text = ""
    while len(text) <= max(least, 1):
        text += " ".join(dice.choice(words) for words in (_SUBJECTS, _VERBS, _OBJECTS, _ENDINGS)) + ". "
    return text
