description: A campaign plan that a marketing lead can fund and a team can run.
checklist: editorial
words: 1200
angles:
  - the audience, what it wants and where it can be reached
  - results and costs of earlier campaigns and of competitors
  - budget, dates, and rules that limit what may be said
sections:
  - name: objective
    guidance: The business result, with a baseline, a target and a date.
  - name: audience
    guidance: Who it is for, who it is not for, and the insight that it rests on.
  - name: message
    guidance: The one message, its proof and the call to action.
  - name: channels
    guidance: Channels and activities as a table, with the reason and the budget for each. The sums must add up.
  - name: schedule
    guidance: Phases, dates and the role that owns each.
  - name: measurement
    guidance: What is counted and how, and the results at which to stop or to spend more.
  - name: risks
    guidance: What could go wrong, and the plan for it.
