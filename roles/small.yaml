# Shorter wording for a model whose profile says `small`. The steps and the replies' shapes stay the same.
shared:
  phrases:
    system: Answer from the data only. Reply in JSON.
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
    off_record: more facts
    missing: unknown
  most: {objections: 1, related: 0, missing: 0, fix_removes: 0, certainty: 0}

researcher:
  tasks:
    research: List the ids of the passages that matter to the brief.

reviewer:
  tasks:
    review: Name the worst problem with the draft, in one sentence.
    recheck: Does the answer settle the objection? Give one sentence, then accept or press.

writer:
  tasks:
    answer: Is the objection right? Give one sentence. Then concede if it is right, rebut if not, or patch the text.
    defend: Is the objection right? Give one sentence. Then concede if it is right, or rebut.

arbiter:
  tasks:
    rule: Do the facts support the objection? Give one sentence, then rule upheld or overruled.
