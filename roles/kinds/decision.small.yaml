shared:
  phrases:
    element: |
      [{{ element.id }}] {{ element.content.option }}: {{ element.content.case }}
      {% for mark in element.content.musts %}
      {{ mark.must }}: {{ mark.status }}
      {% endfor %}
      {% for limit in element.content.limits | default([]) if limit.statement is defined %}
      {{ limit.statement }}
      {% endfor %}
    figures: figures
  most:
    {analysis: 0, would_reverse: 1, conditions: 0, risks: 0, missing_evidence: 1, workings: 0, working: 0,
     stakes: 0, disagreements: 0, since: 0, limits: 1}

writer:
  tasks:
    options: List the choices that the question offers.
    cases: |
      Option: {{ options | join("; ") }}
      In one sentence, what is the main benefit of this option?
      {% if comparable %}
      In limits, pick what it needs and the limit on that.
      {% endif %}
      {% if brief.must %}
      Then say whether it passes each must-have.
      {% endif %}
      {% if brief.criteria %}
      Then score it from 1 to 5 on each criterion.
      {% endif %}

reviewer:
  tasks:
    review: Which fact speaks against one of the options? Say the problem in one sentence, and suggest what to do.

arbiter:
  tasks:
    decide: Which option is best, given the facts? Say why in one sentence.
    record: In one sentence each, give the best argument against the ruling, and a future finding that would reverse it.
