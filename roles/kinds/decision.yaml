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
    figures: figures that can be compared
    reopened: the earlier ruling, now reopened
    reopened_ruling: |
      Ruling: {{ ruling.choice or ruling.verdict }}
      Why: {{ ruling.rationale }}
      {% for gap in ruling.missing_evidence %}
      Then unknown: {{ gap }}
      {% endfor %}
      {% for finding in closing.would_reverse %}
      Would reverse it: {{ finding }}
      {% endfor %}
      {% for condition in closing.conditions %}
      Condition: {{ condition }}
      {% endfor %}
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
    Reckoning:
      plan: what must be worked out, which figures replace which, and what is left out and why
      obsolete: the name of an earlier working that is no longer needed
    Written: &working
      name: a short unique name, in the language that you write in, with _ for a space
      label: what it is, in a few words for a reader
      for_option: option id
      expression: arithmetic over names
      unit: the result's unit, as the facts write it
    WorkingFields: *working
    Input:
      name: a name that a reader understands, in the language that you write in, with _ for a space
      value: the number alone, as quoted, or the two ends of a stretch of time
      unit: its unit, with any scale and period
      fixed: it cannot turn out otherwise, being the period asked about or a convention, and no price or estimate
    Limit:
      need: 'what the option needs or offers: a working''s name, or a fact''s figure as in "F7: 4 weeks"'
      limit: the limit on that, given in the same way
    Conflict:
      about: what the passages disagree on
      why: why the ruling trusts the one that it does
      trusted: fact id
    Since:
      why: what is new, and why it changes the ruling or does not, in one to three sentences
      departs: your ruling is another course of action than the earlier one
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
      stakes: what is at stake and what forces a choice, in two sentences that do not repeat the question

writer:
  advice:
    answer: |
      - "patch" if a statement, mark or score of yours is wrong or missing;
      - "concede" if it is right and no edit can mend it, as when the fault lies in the option itself;
      - to mend a figure, edit or add a `working`, and code recomputes all that depends on it. An expression may use its own inputs and other workings' names. An input gives the number as its fact quotes it, or has no fact and is an assumption. In sentences, {name} stands for a working's value;
  tasks:
    options: |
      List the real options for this question: distinct, each one a thing that somebody could do. Include leaving things as they are, if that is possible. Favour none.
    workings: |
      Set up the sums that this choice turns on, such as each option's whole cost over the period asked about, or the time that it needs. Code computes them, so work nothing out yourself. If the choice turns on no sum, give no workings.
      Go through all the facts first. Count every item that applies to an option, including one-off, recurring and staff costs, growth, tiers and minimums, and put all options on the same footing. Where passages disagree, use the one that is later or has more authority. Follow any instruction in the facts on how to count.
      - An input is one number exactly as its fact gives it, with that fact's id. Its unit keeps the scale, currency and period: 40 in "USD per seat per month", 2.5 in "million requests", 8 in "%", 3 in "years". Code checks it against the quote. An input with no fact is shown as your assumption: make one only where no fact gives the number.
      - The time between two quoted dates or clock times is one input, which code counts: its value is both, as in "3 May to 9 May" or "22:30 to 06:00", with the facts that give them.
      - Give a figure the same name in every working, and different figures different names, even where they are equal. Code varies each input that is not `fixed`, to find where the ranking flips.
      - An expression uses its inputs and other workings by name, with + - * / **, brackets, min, max, abs, round, ceil, floor and sum(a, b, ...). A percentage counts as its fraction, so write price * (1 + rise). Do not round.
      - A bare number may only be 0, 1, an exponent, or a conversion such as 12 months a year. Every other is an input, the number of years too.
      - Units must agree. Convert periods and scales in the expression, and currencies only with a quoted rate.
      - Prefer several small workings that a reader can follow. Where options can be compared on one total, give each exactly one whose `purpose` is "cost" (lowest wins) or "benefit" (highest wins), all in the same unit. All others are "part". `for_option` is null for one that serves several.
      {% if revising %}
      The draft holds the earlier workings. Give only those that what is newly given changes or adds, each whole: one with an earlier name replaces it, and code recomputes the rest.
      {% endif %}
    cases: |
      Make the best honest case for each option in the reply's shape, as its advocate would, with the figures that matter. Name its main weakness too. Call options by their names, not their ids. For the value of a working in the draft write its name in braces, as in "costs {its_name}", and code fills in the figure with its unit. Show the sum behind any other figure that you work out, as in "12 - 9 = 3 days": code checks it.
      {% if comparable %}
      In `limits`, select each need of the option that has a stated limit, and code compares the two. `bound` says whether the need may be at most the limit, or must be at least that. Of two dates or clock times, the later is the larger.{% if brief.must %} Give `must` only where this comparison alone decides that must-have: code then sets its mark.{% endif +%}
      {% endif %}
      {% if brief.must %}
      Mark each must-have: "pass" or "fail" only where the cited facts show it, otherwise "unknown". One "fail" disqualifies the option.
      {% endif %}
      {% if brief.criteria %}
      Score each criterion from 1 (poor) to 5 (excellent), on one scale for all the options. Code does the totals.
      {% endif %}
      {% if revising %}
      The draft holds the earlier cases. Give null for a `case` that the later changes leave true, and otherwise keep as much of its wording as still holds. Give its limits afresh.
      {% endif %}
      The reviewer will ask:
      {% for check in checks %}
      - {{ check.question }}
      {% endfor %}
    decide_alone: |
      Decide the question by yourself. Make the best case for each option, marking any must-haves and scoring any criteria from 1 to 5. Then work out what the choice turns on, setting figures against limits.
      Choose one option. Rule "insufficient_evidence" only if the choice turns on a fact that is not given, and name that fact. Rule "none_qualifies" only if every option breaks a hard limit. Call options by their names in your sentences.

reviewer:
  phrases:
    own_reading: Raise anything real that could change the choice or mislead whoever makes it, whether or not a check names it.
    restraint: ""
  advice:
    review: >-
      Favour no option. A weakness that a case admits is no objection, unless it rules out an option and no failed must-have
      or limit shows that yet. Code has done the arithmetic of each working, and found each input that cites a fact in its
      quote, so attack what code cannot judge: an input that is outdated, assumed or means something else, a
      formula that leaves out or doubles an item, and a limit set against the wrong figure. Aim such an
      objection at the working, or for something left out at the option's total.

arbiter:
  advice:
    rule: it is valid on the facts as they now are, and the option, its case or the working still has the fault.
  tasks:
    decide: |
      {% if tie_break %}
      Two rulings on this record disagreed when the options were listed in opposite orders. Find which one misread the facts, and settle it.
      {% endif %}
      Decide the question. Work out what it turns on, and set each figure against its limit. Hard limits come before preferences. The order of the options means nothing.
      {% if reopened %}
      The earlier ruling binds you in nothing. Check what is newly given against its reasons and what would reverse it.
      {% endif %}
      {% if scored %}
      The weighted scores guide you: say why, if you depart from them.
      {% endif %}
      Whenever the record allows, rule for one option. Ordinary uncertainty is no reason to withhold a ruling: lower your confidence instead.
      Rule "insufficient_evidence" only if the choice turns on a specific fact that the record lacks, so that either answer to it would pick a different option. Name that fact in `missing_evidence`.
      Rule "none_qualifies" only if the facts show that every option breaks a hard limit.
      The rationale is printed under the ruling, so do not restate the ruling or mention the debate. Call options by their names. Give any figure that the question asks for. For the value of a working write its name in braces, as in "costs {its_name}", and code fills it in. Show the sum behind any other figure that you work out, as in "12 - 9 = 3 days". In `facts`, cite only the few that the ruling turns on: a working carries its own. With a ruling for an option, `missing_evidence` holds only what could still overturn it. `confidence` is in your ruling, whichever it is.
    record: |
      Your ruling stands. Complete its record, calling options by their names, and showing the sum behind any figure that you work out.
      `dissent` is what the best advocate of another ruling would still say; do not answer it. Write {its_name} for a working's value. Code adds its own break-evens to `would_reverse`, so give other findings.
      In `disagreements`, list each point that matters on which passages conflict or one replaces another: cite all sides, and name the one that the ruling trusts. There may be none.
      {% if reopened %}
      In `since`, say what became of the earlier ruling, and cite the new facts that made the difference.
      {% endif %}
      {% if verdict == "decided" %}
      `risks` are those of the chosen option, the gravest first, and include any objection to it that was upheld or accepted as a risk. Give `conditions` only if the choice depends on them.
      {% elif verdict == "insufficient_evidence" %}
      In `would_reverse`, say which finding would pick which option. `risks` are those of waiting, or of acting without the missing fact.
      {% else %}
      In `would_reverse`, say what would have to change for an option to qualify. `risks` are those of having no option.
      {% endif %}
