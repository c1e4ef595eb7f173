# Shorter wording for a model whose profile says `small`. The steps and the gates stay the same.
shared:
  phrases:
    system: Answer from the data. Reply in JSON.
    frame: |
      {{ material }}
      {{ task }}
      {% if language != "English" %}
      Write in {{ language }}.
      {% endif %}
    objection: |
      [{{ objection.id }}] Against {{ objection.target }}: {{ objection.problem }}
      {% for move in objection.thread[-1:] %}
      Answer: {{ move.text }}
      {% endfor %}
    facts: facts
    picked: ""
    off_record: more facts
    missing: unknown
  most: {objections: 1, related: 0, missing: 0, fix_removes: 0, certainty: 0, lookups: 0, adds: 0, facts: 3}
  tasks:
    recall: List the ids of the accepted decisions' passages that bear on the brief.
    precedent: List a conflict only if the draft goes against an accepted decision.
    relate: Does the work follow or depart from an accepted decision? List only one that bears on it.

researcher:
  temperature: 0
  most: {facts: 8}
  tasks:
    research: Which passages matter to the brief? List their ids.

reviewer:
  temperature: 0
  tasks:
    review: Name the worst problem with the draft, in one sentence, and suggest a fix.
    merge: Group the objections that say the same thing.
    recheck: Does the answer settle the objection? Give one sentence, then accept or press.

writer:
  temperature: 0
  attempts: {answer: 1}
  tasks:
    answer: Is the objection right? Give one sentence. Then concede if it is right, rebut if not, or patch the text.

arbiter:
  tasks:
    rule: Do the facts support the objection? Give one sentence, then rule upheld or overruled.
