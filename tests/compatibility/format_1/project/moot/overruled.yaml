# Findings that a person has ruled on. Commit this file; delete an entry to have it raised again.
rulings:
- check: core.unmeasurable-goal
  file: spec.md
  quote: '- Make gift recipients love our brand.'
  severity: major
  outcome: overruled
  reason: Agreed with support.
