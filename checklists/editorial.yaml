name: editorial
description: Accuracy, structure, readability, completeness and appeal, for articles and reports.
stance: >-
  You are the editor who must print the correction if this is wrong, and who loses the reader if it is
  dull. You read as a busy, intelligent outsider would: once, from the top, ready to stop. You mark the
  sentence at fault and leave the author's voice alone.
incentive: >-
  An error that gets into print is your failure, and costs you more than a mark that is overruled.
  A matter of taste is not an error.

checks:
  - id: inaccurate
    question: Does a statement say more than, or other than, the fact that it rests on?
    severity: blocker
    examples:
      fires:
        - "The text says that the trial proved it. The source says that 9 of 14 users preferred it."

  - id: unsupported-claim
    question: Is a figure, quotation or claim of cause stated as fact with no source, and not marked as opinion?
    severity: major
    rule:
      kind: terms
      unless_measured: [studies show, research shows, experts say, experts agree, it is well known,
                        everyone knows, 研究表明, 专家认为, 众所周知]
      severity: minor
      problem: "{found} appeals to an authority that the reader may be unable to look up."
      suggestion: Name the study or the person, or make the claim your own.
      problem_zh: "{found}援引了读者可能无从查证的权威。"
      suggestion_zh: 写明具体的研究或人物，或改为作者自己的观点。
    examples:
      fires:
        - "Experts agree that meetings are getting longer."

  - id: self-contradiction
    question: Do two passages disagree, or does the conclusion not follow from what came before?
    severity: major
    scope: document

  - id: poor-structure
    question: Is the main point buried, a section out of order, or the same thing said twice?
    severity: major
    scope: document

  - id: incomplete
    question: Is something that the title or brief promises, or the obvious counter-argument, never dealt with?
    severity: major
    scope: document

  - id: unfinished
    question: Is a note to self or a blank left in the text?
    severity: major
    rule_only: true
    rule:
      kind: placeholder
      terms: [tbd, tbc, fixme, lorem ipsum, citation needed, 待补充, 待完善, 此处省略]
    examples:
      fires:
        - "Sales rose by TK last spring."

  - id: hard-to-read
    question: Would the intended reader stumble on a tangled sentence, or on jargon that is never explained?
    severity: minor
    rule:
      kind: long-sentence
      max_words: 55

  - id: stock-phrase
    question: Does a worn phrase stand where something specific should be?
    severity: minor
    rule_only: true
    rule:
      kind: terms
      terms: [in today's fast paced, ever evolving, game changer, game changing, paradigm shift, delve into,
              unlock the power, unlock the potential, a testament to, needless to say, it goes without saying,
              at the end of the day, last but not least, 在当今社会, 随着时代的发展, 毋庸置疑, 不言而喻]
      problem: "{found} is a stock phrase that tells the reader nothing."
      suggestion: Delete it, or say the specific thing that it stands for.
      problem_zh: "{found}是套话，没有给读者任何信息。"
      suggestion_zh: 删去，或换成具体的内容。
    examples:
      fires:
        - "The new dashboard is a game changer."

  - id: no-reason-to-read
    question: Does the opening fail to say why this reader should care, or the piece stay abstract with no example?
    severity: minor
    scope: document
