description: An article that a practitioner reads to the end, and can act on the same day.
checklist: editorial
words: 1200
angles:
  - the core ideas, and the problem that they solve
  - worked examples, figures and real cases
  - mistakes, limits and opposing views
sections:
  - name: hook
    guidance: A concrete situation or a surprising fact, then what the reader will gain. Short.
  - name: points
    guidance: One point, with a worked example. Where the topic is technical, give code that runs.
    least: 3
    most: 5
  - name: mistakes
    guidance: Common mistakes, each with how it shows and how to avoid it.
  - name: summary
    guidance: What to remember, in a few lines, and the next steps to take.
