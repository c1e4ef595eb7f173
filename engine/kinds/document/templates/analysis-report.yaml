description: An analysis that gives a busy reader the answer first, and then lets them check it.
checklist: editorial
words: 1400
angles:
  - figures and trends that answer the question
  - causes, and evidence against the obvious explanation
  - how the data was gathered, and its gaps
sections:
  - name: answer
    guidance: The answer and the recommendation, in a few sentences.
  - name: method
    guidance: What data was used, for what period, and how.
  - name: findings
    guidance: One finding, with its figures and what it means. Show any arithmetic.
    least: 2
    most: 5
  - name: limits
    guidance: What the data cannot show, and other explanations that remain open.
  - name: recommendations
    guidance: Actions in order of priority, each tied to a finding.
