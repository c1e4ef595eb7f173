description: A technical design from which engineers can judge the approach and start to build.
checklist: core
words: 1600
angles:
  - the present system, its load and its failures
  - requirements, limits and deadlines
  - alternatives, and what is known of each
sections:
  - name: context
    guidance: The problem, the present state, and why it must change now.
  - name: goals
    guidance: Goals, each with its measure, and non-goals.
  - name: design
    guidance: One part of the design, with its interfaces, data and behaviour. Use code or a table where it is more exact.
    least: 1
    most: 4
  - name: failures
    guidance: What can fail, how it is noticed, and what the system does then. Include security and privacy where they apply.
  - name: alternatives
    guidance: The alternatives that were weighed, and the reason that each one lost.
  - name: rollout
    guidance: Migration, testing, the stages of release, and the way back.
  - name: questions
    guidance: Open questions, each with who can answer it.
    least: 0
