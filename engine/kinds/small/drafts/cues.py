"""English wording that tells what a sentence is good for. The model sorts no better than chance."""

import re
from typing import Literal

from engine.kinds.small.cues import GAP, OBLIGATION

Use = Literal["excluded", "gap", "target", "rival", "limit", "rule", "wish", "hazard", "pain", "background"]


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


# The first that matches decides.
USES: dict[Use, re.Pattern[str]] = {
    "excluded": _words(
        r"out of scope|outside (?:the )?scope|not in scope|non-?goals?|not (?:in|for|part of) this|ruled out"
        r"|(?:we|this \w+) (?:won['’]t|will not|(?:are|is) not going to)|(?:later|future) (?:release|phase)"
    ),
    "gap": re.compile(
        rf"[?？]$|^(?:(?!\b(?:who|which|if|when)\b).)*?(?!never)(?:{GAP.pattern})", re.IGNORECASE
    ),
    "target": re.compile(
        r"\b(?:targets?|goals?|aims?|objectives?|success)\b.*\d"
        r"|\b(?:wants?|hopes?|needs?)\b.*(?:\d ?%|\b(?:below|under|above|(?:down|up|cut) to) \d|\bhalve)",
        re.IGNORECASE,
    ),
    "rival": re.compile(
        r"\b(?i:looked at|tried|evaluated|trialled|(?:competitor|rival)s?(?: is| are)?),? [A-Z]"
    ),
    "limit": _words(r"budget|deadline|lasts? \d+|(?:launch|ship|live|ready)\w* (?:by|before)"),
    "rule": _words(rf"^(?:No(?! one)|Only|Never)|at most|no more than|{OBLIGATION.pattern}"),
    "wish": _words(r"wants?|would like|needs?|ask\w* (?:for|to)|should|wish\w*|requested"),
    "hazard": _words(
        r"drops|(?:goes|go|went|is|was) down|outages?|offline|fail\w*|crash\w*|times? out|unreliable"
        r"|out of date|outdated|flaky|risks?"
    ),
    "pain": _words(r"nobody|no one|cannot|can['’]t|no way to|by hand|manually|complain\w*|forget\w*"),
}
GOES_ON = re.compile(r"(?:It|Its|They|Their|This|That)\b")
SMALL_CHANGE = _words(r"^(?:add|show|change|rename|remove|move|fix|sort|hide)")
FORBIDS = _words(
    r"no|not|never|only|cannot|\w+n['’]t|at most|(?:may|can) \w+ up to"
    r"|refuse\w*|prevent\w*|block\w*|reject\w*|limit\w*|restrict\w*"
)
CONDITIONAL = _words(r"if|unless|otherwise|fail\w*|cannot|errors?|retr(?:y|ies)|when .* not")
ABILITY = re.compile(r"(?:\bcan (?:still |also )?|\b(?:allow|enable) [\w ]+? to )(\w[^,;]*?)\.?$")
TRIGGER = re.compile(r" (?:when|whenever|as soon as) ([^,;]+?)\.?$")
AMOUNT = re.compile(r"(?: (?:by|to|from|of|at|least|below|under|above|within|less|more|than))+ \W?\d.*")
SUBCLAUSE = _words(r"who|when|if|which|that|unless")
ATTEMPT = _words(r"tries|trying|attempts?|attempting")
DENIAL = _words(r"denies|refuses|rejects|blocks|prevents|not (?:authori[sz]ed|allowed)")
OUTCOME = _words(r"^the system|(?:is|are) (?:notified|told|informed|alerted|reminded)")
FALLIBLE = _words(
    r"pa(?:ys?|yments?)|refunds?|sends?|sent|e-?mail\w*|texts?|sms|notif\w+|uploads?|imports?|exports?|sync\w*"
    r"|scans?|approv\w+|api|remind\w*|alerts?"
)

# Searched in a heading.
PREAMBLE = _words(r"problem|background|context|summary|overview|goals?|objectives?|questions?|risks?|users")

# Searched in a requested change.
REMOVAL = re.compile(r"(?:please )?(?:drop|remove|delete|leave out|no longer required:) ", re.IGNORECASE)
ADDITION = re.compile(
    r"(?:please )?(?:also |add |include |mention |new must-have: )+"
    r"(?:an? (?:section|requirement) (?:on|about|for|that) )?",
    re.IGNORECASE,
)
RESTYLING = _words(r"^(?:make (?:it|this)|rewrite|translate|shorten (?:it|this))|tone|style")
REPLACEMENT = _words(
    r"instead|rather than|change|raise|lower|increase|reduce|extend|shorten|rename|replace|now|not \d+"
)
