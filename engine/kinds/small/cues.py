"""English wording that tells what part a figure or a sentence plays.

A 1.7B model cannot tell a limit from an estimate better than chance, so code reads it off the words.
"""

import re


def _any(words: str, then: str = "") -> re.Pattern[str]:
    """Match any of the comma-separated phrases as whole words. `~` stands for any ending."""
    phrases = (phrase.strip().replace("~", r"\w*") for phrase in words.split(","))
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b{then}", re.IGNORECASE)


_NEAR = r"\W*(?:\w+\W+){0,4}$"
_NEXT = r"\W*(?:(?:the|about|around)\W+)?$"

# Searched in the words before a figure.
CEILING = _any(
    "within, at most, no (?:more|later|longer|higher) than, (?:not|never|cannot) (?:\\w+ )?(?:exceed|above|over),"
    "max, maximum, cap, capped, caps, limit~, ceiling, deadline, budget~, quota, allowance, capacity",
    _NEAR,
)
UNDER = _any("under, below, less than, fewer than, inside", _NEXT)
UP_TO = _any("up to", _NEXT)
FLOOR = _any(
    "at least, no (?:less|fewer|lower) than, minimum, (?:not|never) (?:\\w+ )?(?:below|under)", _NEAR
)
OVER = _any("above, over, beyond, exceed~, (?:more|longer|higher|later|greater) than", _NEXT)
DUE = _any("by, before, until, due(?: on)?", _NEXT)
TAKES = _any("takes?, took, taking", r"\W*(?:\w+\W+){0,3}$")
AFTER = _any("after", _NEXT)
BACKGROUND_BEFORE = _any(
    "every, last, past, previous, since, (?:has|have|had) (?:been|\\w+ed|done) .*for", _NEXT
)
BACKGROUND_AFTER = re.compile(r"\s*(?:ago|old|later|earlier)\b")

# Searched in the clause around a figure.
AVAILABLE = _any(
    "availab~, enough, sufficient, set aside, earmark~, allocat~, free, spare, left, remain~, allow~, permit~, lets?, gives?, grant~, afford~, window, range,"
    "holds?, held, keeps?, kept, stays?, lasts, lasted, carr(?:y|ies), seats, fits?, handle[sd]?, supports?,"
    "sustain~, tolerat~, withstand~, surviv~, cover(?:s|ed)?, rated, safe~, manage[sd], reserve~, runway,"
    "can(?! be| take| last| run to), may(?= make| use| send| spend| run), life, endurance, headroom,"
    "expir~, ends?, closes, valid, (?:we|they) (?:only )?have"
)
NEEDED = _any(
    "need~, requir~, estimat~, sized, effort, costs?, price~, quote~, fees?, weigh~, draws?, uses?,"
    "consum~, peak~, demand~, forecast~, expect~, project(?:ed|ion), lead time, deliver~, arriv~, ready,"
    "finish~, ships?, confirmed, registered, longest, slowest, worst, heaviest, largest, outage, downtime,"
    "delay~, shut~, interrupt~, (?:cut|turned|switched|be) off, unavailable, latency"
)
OBLIGATION = _any(
    "must, shall, ha(?:s|ve) to, may not, only (?:if|with|when), requir(?:es|ed|ement), mandatory, forbid~,"
    "prohibit~, banned, not (?:allowed|permitted), allowed, illegal, unless, may only, needs? an?, without an?"
)
PERMISSION = _any(
    "may, can, only, must, shall, should, need~, requir~, acceptable, target, goal, aim~, has to, have to"
)
DENIAL = _any("not, never, no, cannot, \\w+n't, any, anything, forbid~, prohibit~")
CONDITION = _any("if, when, whenever, once, any, anything")
CONSEQUENCE = re.compile(r"(?:,| then| must| should| we| is to| are to| has to| have to) .*", re.IGNORECASE)
APIECE = _any("each, apiece, per (?:person|head)")
COMMITTED = _any("committed, agreed, approved, mandatory, required, must, promised, in progress")
TODAY = _any("today, dated?, as of, sent")

# Searched in a whole statement.
OPINION = _any(
    "thinks?, feel~, believ~, wants?, prefer~, likes?, love[sd]?, hate[sd]?, rather, insist~, argue[sd], adamant,"
    "sure, (?:dis)?trust~, hope[sd]?, worr~, fears?, favou?rs?, pushe[sd], reckons?"
)
_FOUND_OUT = (
    "know~|measur~|record~|test~|check~|confirm~|count~|estimat~|ask~|survey~|track~|log~|collect~|timed"
    "|quot~|assess~|verif~|repl(?:y|ied)|answer~|respond~|establish~|tried|find|got back|heard"
)
GAP = _any(
    f"(?:nobody|no one|not|never|cannot|\\w+n't|yet to) (?:(?:yet|been|be|has|have|had|ever|actually) )*"
    f"(?:{_FOUND_OUT}), says nothing, no way (?:to|of), unknown, unmeasured, untested, unconfirmed, unclear, tbd, tbc, awaiting, no idea,"
    "(?:no|not have any) (?:\\w+ )?"
    "(?:data|figures?|numbers|counts?|estimates?|measurements?|records?|quotes?|results?|evidence|information)"
)
PRICE = _any("cost~, pric~, cheap~, budget~, spend~, afford~, fees?, pay, paid, charg~, quot~, revenue")

# Searched in an option.
HOLDING_BACK = _any("no, not, don't, defer~, postpon~, delay, reject, drop, skip, cancel, later")
