shared:
  phrases:
    subject: the cases made for the options
    angle: >-
      what counts for and against each option; every limit, deadline, estimate, price and measurement that
      bears on one, with the figure that it must be set against; and any passage that corrects or replaces
      another
    by_code: worked out by code
    standing: >-
      {{ id }}: {% if disqualified %}disqualified, since it fails a must-have{% else %}weighted score {{ total }} of 5{% endif %}
    earlier_rulings: two earlier rulings
    your_ruling: your ruling
    ruling: |
      Ruling: {{ ruling.choice or ruling.verdict }}
      Why: {{ ruling.rationale }}
      {% for gap in ruling.missing_evidence %}
      Still unknown: {{ gap }}
      {% endfor %}
  fields:
    OptionList: {options: "one course of action, in at most 12 words"}
    RevisedCase: &case {case: "the strongest honest case, in three to five sentences"}
    CaseChanges: *case
    MustMarked: {reason: "one sentence, with the figures"}
    Scored: {reason: "one sentence, with the figures"}
    Choice:
      analysis: what the choice turns on, and what the facts show about that
      rationale: why, for a reader who saw none of this, in two to four sentences
      missing_evidence: a specific fact to find out, and from where
    Afterword:
      dissent: the strongest argument against this ruling, in one or two sentences
      would_reverse: an observable finding, with its threshold
      conditions: something to do or confirm before going ahead

writer:
  advice:
    answer: |
      - "patch" if a statement, mark or score of yours is wrong or missing;
      - "concede" if it is right and no edit can mend it, as when the fault lies in the option itself;
  tasks:
    options: |
      List the real options for this question: distinct, each one a thing that somebody could do. Include leaving things as they are, if that is possible. Favour none.
    cases: |
      Make the best honest case for each option in the reply's shape, as its advocate would, with the figures that matter. Name its main weakness too. Call options by their names, not their ids. Show the sum behind any figure that you work out, as in "12 - 9 = 3 days": code checks it.
      {% if brief.must %}
      Mark each must-have: "pass" or "fail" only where the cited facts show it, otherwise "unknown". One "fail" disqualifies the option.
      {% endif %}
      {% if brief.criteria %}
      Score each criterion from 1 (poor) to 5 (excellent), on one scale for all the options. Code does the totals.
      {% endif %}
      {% if revising %}
      The draft holds the earlier cases. Give null for a `case` that the later changes leave true, and otherwise keep as much of its wording as still holds.
      {% endif %}
      The reviewer will ask:
      {% for check in checks %}
      - {{ check.question }}
      {% endfor %}
    decide_alone: |
      Decide the question by yourself. Make the best case for each option, marking any must-haves and scoring any criteria from 1 to 5. Then work out what the choice turns on, setting figures against limits.
      Choose one option. Rule "insufficient_evidence" only if the choice turns on a fact that is not given, and name that fact. Rule "none_qualifies" only if every option breaks a hard limit. Call options by their names in your sentences.

reviewer:
  advice:
    review: >-
      Favour no option. A weakness that a case admits is no objection, unless it rules out an option that is
      not yet marked as failing.

arbiter:
  advice:
    rule: it is valid, and the option or its case as it now stands has the fault.
  tasks:
    decide: |
      {% if tie_break %}
      Two rulings on this record disagreed when the options were listed in opposite orders. Find which one misread the facts, and settle it.
      {% endif %}
      Decide the question. Work out what it turns on, and set each figure against its limit. Hard limits come before preferences. The order of the options means nothing.
      {% if scored %}
      The weighted scores guide you: say why, if you depart from them.
      {% endif %}
      Whenever the record allows, rule for one option. Ordinary uncertainty is no reason to withhold a ruling: lower your confidence instead.
      Rule "insufficient_evidence" only if the choice turns on a specific fact that the record lacks, so that either answer to it would pick a different option. Name that fact in `missing_evidence`.
      Rule "none_qualifies" only if the facts show that every option breaks a hard limit.
      The rationale is printed under the ruling, so do not restate the ruling or mention the debate. Call options by their names. Show the sum behind any figure that you work out, as in "12 - 9 = 3 days". With a ruling for an option, `missing_evidence` holds only what could still overturn it. `confidence` is in your ruling, whichever it is.
    record: |
      Your ruling stands. Complete its record, calling options by their names, and showing the sum behind any figure that you work out.
      `dissent` is what the best advocate of another ruling would still say; do not answer it.
      {% if verdict == "decided" %}
      `risks` are those of the chosen option, the gravest first, and include any objection to it that was upheld or accepted as a risk. Give `conditions` only if the choice depends on them.
      {% elif verdict == "insufficient_evidence" %}
      In `would_reverse`, say which finding would pick which option. `risks` are those of waiting, or of acting without the missing fact.
      {% else %}
      In `would_reverse`, say what would have to change for an option to qualify. `risks` are those of having no option.
      {% endif %}
