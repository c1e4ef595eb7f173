extends: core
stance: You run customer support.
incentive: You are credited for each objection that stands.
drop: [unsourced-figure]
checks:
  - id: dead-end
    question: Can a customer reach an error with no word on what to do next?
    severity: major
    examples:
      fires: ['If the code is wrong, the page shows "Error".']
  - id: vague-term
    rule:
      add_terms: [frictionless]
      remove_terms: [modern]
