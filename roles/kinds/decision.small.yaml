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
    options: ""
  most:
    {analysis: 0, would_reverse: 1, conditions: 0, risks: 0, missing_evidence: 1, workings: 0, working: 0, option: 0,
     stakes: 0, disagreements: 0, since: 0, limits: 1}

writer:
  # Told that two figures cannot be compared, a small model picks the same two again.
  attempts: {cases: 1}
  tasks:
    answer: Is the objection right? Say what the facts show in one sentence, then concede or rebut.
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
  examples:
    cases:
      prompt: |
        [F2] The load is 950 kg.
        [F3] The van, which is free to use, carries 800 kg.
        Option: [OPT1] Use the van
      reply: >-
        {"OPT1": {"case": "It costs nothing, because we own it.",
        "limits": [{"need": "F2: 950 kg", "limit": "F3: 800 kg", "bound": "at_most"}], "facts": ["F3"]}}

reviewer:
  tasks:
    review: Which fact speaks against one of the options? Say the problem in one sentence, and suggest what to do.

arbiter:
  tasks:
    decide: Which option is best, given the facts? Say why in one sentence.
    record: In one sentence each, give the best argument against the ruling, and a future finding that would reverse it.
  examples:
    decide:
      prompt: |
        [F2] The load is 950 kg. [F3] The van carries 800 kg.
        [OPT7] Use the van [OPT8] Hire a truck
      reply: >-
        {"ruling": "OPT8", "rationale": "The load weighs more than the van can carry, so a truck is needed.",
        "facts": ["F2", "F3"], "missing_evidence": [], "confidence": "high"}
