shared:
  phrases:
    subject: the document
    angle: "whatever supports or contradicts the document under review: its figures, rules and limits"
  fields:
    Praise: {strengths: one specific sentence}

reviewer:
  advice:
    review: |
      {% if view != "part" %}
      For something missing altogether, aim at the file as a whole.
      {% endif %}
      Read on before you object: the answer may stand elsewhere. Judge the document by what it sets out to be. Ids mean nothing to its author, so quote a few words instead.

arbiter:
  tasks:
    strengths: |
      Name what this document does well and should keep when it is revised. Be specific, quote a few words instead of ids, and give none rather than a courtesy.
