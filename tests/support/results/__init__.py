"""Model-written results of every kind, built in code, for the tests and benchmarks of the reports."""

from tests.support.results.chinese import chinese_decision, chinese_prd
from tests.support.results.common import SOURCES, fact, inputs_of, objection, patched, result_of, ruled
from tests.support.results.costed import costed_decision
from tests.support.results.decisions import decision, incomplete, insufficient_evidence, none_qualifies
from tests.support.results.documents import article, review
from tests.support.results.prds import full_prd, large_prd, module, one_page_prd, requirement, revision
from tests.support.results.rewriting import HOSTILE, hostile, with_text

__all__ = [
    "BUILDERS",
    "HOSTILE",
    "SOURCES",
    "article",
    "chinese_decision",
    "chinese_prd",
    "costed_decision",
    "decision",
    "fact",
    "full_prd",
    "hostile",
    "incomplete",
    "inputs_of",
    "insufficient_evidence",
    "large_prd",
    "module",
    "none_qualifies",
    "objection",
    "one_page_prd",
    "patched",
    "requirement",
    "result_of",
    "review",
    "revision",
    "ruled",
    "with_text",
]

BUILDERS = [
    decision,
    costed_decision,
    insufficient_evidence,
    none_qualifies,
    full_prd,
    revision,
    one_page_prd,
    review,
    article,
    incomplete,
    chinese_decision,
    chinese_prd,
]
