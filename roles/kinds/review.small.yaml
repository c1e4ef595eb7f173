shared:
  most: {patch: 0, asks: 0, regraded: 0, ranked: 0, strengths: 0, contested: 1}

writer:
  tasks:
    defend: List an objection only if the document shows it to be wrong, and say why in one sentence.

arbiter:
  tasks:
    rule: Under cut, list an objection only if the document shows it to be wrong, and say why in one sentence.
