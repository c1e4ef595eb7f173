"""What code decides about an option."""

from engine.records.transcript import Element


def musts_marked(option: Element, status: str) -> list[dict[str, str]]:
    return [mark for mark in option.content["musts"] if mark["status"] == status]


def is_disqualified(option: Element) -> bool:
    return bool(musts_marked(option, "fail"))


def total(option: Element) -> float | None:
    """The weighted mean of the option's scores."""
    scores = option.content["scores"]
    weight = sum(score["weight"] for score in scores)
    return round(float(sum(s["weight"] * s["score"] for s in scores) / weight), 2) if weight else None
