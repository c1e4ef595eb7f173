"""Tell a quantity from a number that only names something. All text here is folded."""

import re

from engine.quantities.numerals import NUMBER_WORDS
from engine.quantities.units import CURRENCY_SIGN, unit_pattern

BOOKKEEPING = re.compile(
    r"^\s*(?:priority|rank|(?:story )?points|estimate|effort|sprint|baseline|current(?: value)?|today|now"
    r"|优先级|故事点|工时|工作量|迭代|基线值?|现状|当前值?)"
    r"\s*(?:[(（].*)?$"
)
"""Titles of columns whose numbers set no target or limit for the product."""

_SPELT = "|".join(NUMBER_WORDS)
_ZH_NUMBER = "[零一二两三四五六七八九十百千万半]+"
# A rate, or the 月 of 每月, pins a speed down as well as a duration does.
_TIME_UNIT = (
    f"(?:{unit_pattern('time', 'working time', 'calendar time')}"
    "|(?:us|fps|[km]?hz|[rqt]ps|frames?)(?![a-z])|个?[月周])"
)

_NAMES = re.compile(
    r"(?<![a-z0-9])(?:"
    r"[a-z]+[-_]?\d+(?:\.\d+)*[a-z]?"  # FR-12, v2.1, P0, Q3
    r"|(?:section|step|phase|table|figure|version|release|tier|level|goal|option|appendix|chapter|item"
    r"|requirement|windows|ios|android)\s\d+(?:\.\d+)*"
    r"|(?:19|20)\d\d(?:[-/.]\d\d?){2}"
    r"|(?:in|by|of|since|during|for|before)\s(?:19|20)\d\d(?!\s?[a-z%]{1,2}\b|\d)"
    r"|\d+[a-z]*d|2fa|\d+(?:st|nd|rd|th)"
    r")(?![a-z0-9%])"
    r"|#\d+|\[\^?\d+\]|第\s*\d+|(?:19|20)\d\d\s*年|(?:目标|需求|阶段|图|表)\s*\d+(?=\s*[:：、.])"
    r"|\A[\s|]*\d+(?:\.\d+)*(?:\s*\||[.、:：)](?!\d))|\A\s*\d+(?:\.\d+)+\s(?=[a-z]{3})"
)
_DURATION = re.compile(
    rf"(?:\d|\b(?:{_SPELT}|(?:within|under|than|half|once) an?|same|next))[-\s]*"
    rf"(?:(?:business|working|calendar)\s)?{_TIME_UNIT}|\d\d?:\d\d|\d\s?[ap]m\b"
    rf"|(?:\d\s*|{_ZH_NUMBER}){_TIME_UNIT}|当天|当日|次日"
)
_RATE = re.compile(rf"\b(?:(?:every|per|each) {_TIME_UNIT}|(?:hour|dai|night|week|month)ly\b)|每{_TIME_UNIT}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DEADLINE = re.compile(
    rf"\b(?:within|in|after|over|by)(?: the)?(?: first| next)? (?:\d+|an?|{_SPELT})"
    r" (?:week|month|quarter|year)s?"
    rf"|\b(?:\d+|{_SPELT}) (?:day|week|month)s? (?:of|after) (?:launch|release|rollout)"
    rf"|\b(?:by|before|end of) (?:\d\d? )?(?:{_MONTH}|q[1-4])(?: \d+,?){{0,2}}"
    rf"|\b(?:in|during|for|by) (?:{_MONTH}|[qh][1-4]|fy) ?(?:19|20)\d\d\b"
    rf"|(?:\d+\s*|{_ZH_NUMBER})月(?:\s*(?:\d+\s*|{_ZH_NUMBER})[日号])?|双\s*(?:1[12]|十[一二])"
    rf"|(?:\d+\s*|{_ZH_NUMBER})个?(?:周|月|季度|年)[内后底前]"
)
_AMOUNT = rf"(?i:{CURRENCY_SIGN})?\d+(?:[.,]\d+)*\s?%?"
_BASELINE = re.compile(
    rf"\b(?:currently|now|today|baseline:?)(?: at| is)? {_AMOUNT}"
    rf"|(?<!to )(?<![\d.,]){_AMOUNT}(?: [a-z]+)? (?:today|now|at present)\b"
    rf"|(?:目前|当前|现在|现状|基线)[为是约仅有：:\s]*{_AMOUNT}"
)
# "Across our three offices" says whom a goal is for.
_AUDIENCE = re.compile(
    rf"\b(?:across|among|between|all|our)(?: (?:the|our))? (?:\d+|{_SPELT}) (?:[a-z]+ )?[a-z]+s\b"
    rf"|(?:全部|所有)\s*(?:\d+|{_ZH_NUMBER})\s*[个家名位]|(?:\d+|{_ZH_NUMBER})\s*[个家名位]\w{{1,4}}之间"
)
_QUANTITY = re.compile(
    rf"\d|\b(?:{_SPELT.replace('|one|', '|')}|half|halve[sd]?|doubl(?:e|es|ed|ing)|triple[sd]?|twice)\b(?!-)"
    r"|\b(?:most|least|than|within|under|in|to|by) one\b|\ba (?:third|quarter|fifth|tenth)\b"
    r"|\bto (?:none|a single)\b"
    rf"|[三四五十百千万]分之|[一二两三四五六七八九]成(?![不功本员])|一半|减半|翻[倍番]|[为到至]零|零(?![售件食钱散])"
    rf"|(?:[二两三四五六七八九十百千万]|(?<=[过于多少到至])一)(?:{_ZH_NUMBER})?[个次条人倍步元单笔项位]"
)


def has_duration(text: str) -> bool:
    """Whether `text` gives a time limit or a rate."""
    return bool(_DURATION.search(_NAMES.sub(" ", text)) or _RATE.search(text))


def has_quantity(text: str) -> bool:
    """Whether `text` gives an amount, as opposed to an id, a version or a year."""
    unnamed = _NAMES.sub(" ", text)
    return bool(_QUANTITY.search(unnamed) or _DURATION.search(unnamed))


def has_target(text: str) -> bool:
    """Whether `text` gives an amount other than today's, its deadline and the size of its audience."""
    return has_quantity(_AUDIENCE.sub(" ", _BASELINE.sub(" ", _DEADLINE.sub(" ", text))))
