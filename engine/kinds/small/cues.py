"""English wording that tells what part a figure or a sentence plays.

A 1.7B model cannot tell a limit from an estimate better than chance, so code reads it off the words.
"""

import re


def _any(words: str, then: str = "") -> re.Pattern[str]:
    """Match any of the comma-separated phrases as whole words. `~` stands for any ending."""
    phrases = (phrase.strip().replace("~", r"\w*") for phrase in words.split(","))
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b{then}", re.IGNORECASE)


_NEAR = r"\W*(?:\w+\W+){0,4}$"
_NEXT = r"\W*(?:(?:the|an?|about|around)\W+)?$"

# Searched in the words before a figure.
CEILING = _any(
    r"""within, at most, no (?:more|later|longer|higher) than, max, maximum, cap, capped, caps, limit~,
    (?:not|never|cannot) (?:\w+ )?(?:exceed|above|over), ceiling, deadline, budget~, quota, allowance,
    capacity""",
    _NEAR,
)
FLOOR = _any(
    r"at least, no (?:less|fewer|lower) than, minimum, (?:not|never) (?:\w+ )?(?:below|under)", _NEAR
)
UNDER = _any("under, below, (?:less|fewer|lower|smaller|shorter) than, inside, during", _NEXT)
OVER = _any(
    "above, over, beyond, exceed~, (?:more|longer|higher|later|greater|larger|bigger|heavier|older) than",
    _NEXT,
)
UP_TO = _any("up to", _NEXT)
DUE = _any("by, before, until, due(?: on)?", _NEXT)
TAKES = _any("takes?, took, taking", r"\W*(?:\w+\W+){0,3}$")
COUNTDOWN = _any("after, in", r" $")
BACKGROUND_BEFORE = _any(
    r"every, (?:the|our) last, past, previous, since, ha(?:s|ve|d) (?:been|\w+ed|done) .*for", _NEXT
)
BACKGROUND_AFTER = re.compile(r"\s*(?:ago|old|later|earlier|after)\b")

# Searched in the clause around a figure.
AVAILABLE = _any(
    """availab~, enough, sufficient, set aside, earmark~, allocat~, free, spare, left, remain~, allow~,
    permit~, lets?, gives?, grant~, afford~, window, range, holds?, held, keeps?, kept, stays?, lasts, lasted,
    (?:will|to) last,
    carr(?:y|ies), seats, fits?, handle[sd]?, supports?, sustain~, tolerat~, withstand~, surviv~,
    cover(?:s|ed)?, rated, safe~, manage[sd], reserve~, runway, life, ran, endurance, headroom, expir~, ends?,
    closes, valid, can(?! be| take| last| run to), may(?= make| use| send| spend| run),
    (?:we|they) (?:only )?have"""
)
NEEDED = _any(
    """need~, requir~, estimat~, sized, effort, costs?, price~, quote~, fees?, weigh~, draws?, uses?, consum~,
    peak~, demand~, forecast~, expect~, project(?:ed|ion), lead time, time to, deliver~, arriv~, ready,
    finish~, ships?, confirmed, registered, longest, slowest, worst, heaviest, largest, latency"""
)
INTERRUPTION = _any(
    """outage, downtime, delay~, shut~, interrupt~, disconnect~, closure, unavailable,
    (?:cut|turned|switched|be|is|goes) off"""
)
OBLIGATION = _any(
    """must, shall, ha(?:s|ve) to, may not, only (?:if|with|when), requir(?:es|ed|ement), mandatory, forbid~,
    prohibit~, banned, not (?:allowed|permitted), allowed, illegal, unless, may only, needs? an?,
    without an?"""
)
PERMISSION = _any(
    "may, can, only, must, shall, should, need~, requir~, acceptable, target, goal, aim~, ha(?:s|ve) to"
)
DENIAL = _any(r"not, never, no, cannot, \w+n't, any, anything, forbid~, prohibit~")
REFUSAL = _any("reject~, refus~, block~, den(?:y|ied), fail~, not, forbid~, prohibit~, banned")
CONDITION = _any("if, when, whenever, once, any, anything")
CONSEQUENCE = re.compile(r"(?:,| then| must| should| we| is to| are to| has to| have to) .*", re.IGNORECASE)
PROMISE = _any("promis~, guarante~, commit~, target, sla")
APIECE = _any("each, apiece, per (?:person|head)")
COMMITTED = _any("committed, agreed, approved, mandatory, required, must, promised, in progress")
TODAY = _any("today, dated?, as of, sent")
PRICE = _any("cost~, pric~, cheap~, budget~, spend~, afford~, fees?, pay, paid, charg~, quot~, revenue")
HEADCOUNT = _any(
    """people, persons, guests, attendees, delegates, visitors, passengers, users, members, staff, employees,
    students, customers, seats, places, beds, desks, chairs, tickets, licen[cs]es, accounts"""
)

# Searched in a whole statement.
OPINION = _any(
    """thinks?, feel~, believ~, wants?, prefer~, likes?, love[sd]?, hate[sd]?, rather, insist~, argue[sd],
    adamant, sure, (?:dis)?trust~, hope[sd]?, worr~, fears?, favou?rs?, pushe[sd], reckons?"""
)
_NOT = (
    r"(?:nobody|no one|not|never|neither|cannot|\w+n't|yet to)(?: (?:\w+ly|yet|been|be|has|have|had|ever))*"
)
_FOUND_OUT = (
    r"known|knows?(?= (?:how|whether|wh\w+|if|yet)|\W*$)|measur~|record~|test~|check~|confirm~|count~"
    "|estimat~|ask~|survey~|track~|log~|collect~|timed"
    "|quot~|assess~|verif~|repl(?:y|ied)|answer~|respond~|establish~|tried|find|got back|heard|says?|tell"
    "|states?|stated|specif~|shows?|seen|looked|calculat~|sized|priced"
)
GAP = _any(
    rf"""{_NOT} (?:{_FOUND_OUT}), not yet, says nothing, no way (?:to|of), no idea, unknown, unmeasured,
    untested, unconfirmed, unclear, tbd, tbc, to be (?:confirmed|determined), awaiting, still waiting,
    (?:no|not have(?: any| an?| the)?) (?:\w+ )?(?:data|figures?|numbers|counts?|estimates?|measurements?),
    no (?:\w+ )?(?:records?|quotes?|results?|evidence|information)"""
)

# Searched in an option.
BARE_VERDICT = _any("yes, no, accept, approve, reject, decline")
HOLDING_BACK = _any("no, not, don't, defer~, postpon~, delay, reject, decline, drop, skip, cancel, later")
