# What a small model is asked in a PRD. Each example is sent as an earlier exchange.

persona:
  system: Name the two kinds of people who will use the product. Reply in JSON.
  prompt: |
    Product: {{ idea }}
    {% for note in notes %}
    {{ note }}
    {% endfor %}
  max_tokens: 140
  examples:
    - given: {idea: Let growers water their greenhouses remotely., notes: [A technician repairs the valves.]}
      reply:
        users:
          - {name: Grower, needs: Needs to water the greenhouse without driving there.}
          - {name: Technician, needs: Needs to know which valves to repair.}

goal:
  system: State the outcome that the product should bring about, and how to measure it. Reply in JSON.
  prompt: |
    Product: {{ idea }}
    {% for note in notes %}
    {{ note }}
    {% endfor %}
  max_tokens: 110
  examples:
    - given: {idea: Let growers water their greenhouses remotely., notes: [Many seedlings dry out at weekends.]}
      reply:
        goal: Reduce the number of seedlings that dry out.
        measure: The share of seedlings that dry out, counted every month.

non_goal:
  system: Name one extra feature that the first release can do without. Reply in JSON.
  prompt: |
    Product: {{ idea }}
  max_tokens: 50
  examples:
    - given: {idea: Let growers water their greenhouses remotely.}
      reply: {answer: The first release does not include dosing fertiliser.}
    - given: {idea: Add a print button to the recipe page.}
      reply: {answer: The first release does not include custom page layouts.}

rival:
  system: Compare an existing alternative with our product, from the notes alone. Reply in JSON.
  prompt: |
    Product: {{ idea }}
    Notes: {{ note }}
  max_tokens: 130
  examples:
    - given:
        idea: Let growers water their greenhouses remotely.
        note: We tried DripMate, a cheap tap timer. It ignores the weather.
      reply:
        name: DripMate
        strengths: It is a cheap tap timer.
        weaknesses: It ignores the weather.
        our_difference: Ours will take the weather into account.

modules:
  system: Split the product into modules. Reply in JSON.
  prompt: |
    {% for need in needs %}
    - {{ need }}
    {% endfor %}
  max_tokens: 50
  examples:
    - given:
        needs: [Users can water a bed remotely., Users can stop a watering., A jammed valve is reported.]
      reply: {modules: [Watering, Valve monitoring]}

feature:
  system: Name the feature in a few words of the note. Reply in JSON.
  prompt: |
    {{ need }}
  max_tokens: 50
  examples:
    - {given: {need: A bed is never watered twice in one hour.}, reply: {answer: No watering twice}}
    - {given: {need: Owners want jammed valves reported to them.}, reply: {answer: Jammed valve report}}
    - {given: {need: A pump runs for at most 2 hours.}, reply: {answer: Pump run limit}}

responsibility:
  system: Say in one short sentence what a module is responsible for. Reply in JSON.
  prompt: |
    Module: {{ module }}
    Features: {{ features | join(", ") }}
  max_tokens: 60
  examples:
    - given: {module: Watering, features: [Remote watering, Repeat watering block]}
      reply: {answer: Handles remote watering and blocks repeats.}

requirement:
  system: Turn the note into a software requirement. Reply in JSON.
  prompt: |
    Note: {{ need }}
  max_tokens: 70
  examples:
    - given: {need: "Valves jam, and nobody tells the owner."}
      reply: {answer: The system must tell the owner when a valve jams.}
    - given: {need: Staff want a dry bed watered when the sun sets.}
      reply: {answer: The system must water a dry bed when the sun sets.}

refusal_test:
  system: Write a test in which someone tries to break the rule. Reply in JSON.
  prompt: |
    Rule: {{ statement }}
  max_tokens: 160
  examples:
    - given: {statement: A bed gets at most 4 waterings a day.}
      reply:
        when: a user tries to water a bed.
        given: the bed already has 4 waterings today.
        then: the system refuses the watering.
    - given: {statement: Only owners may open a valve.}
      reply:
        when: a user tries to open a valve.
        given: the user is not an owner.
        then: the system refuses to open the valve.
    - given: {statement: A pump is never used by two beds at once.}
      reply:
        when: a user tries to use a pump for a bed.
        given: another bed already uses that pump.
        then: the system refuses the second use.

behaviour_test:
  system: Write a test for the requirement, in its own words. Reply in JSON.
  prompt: |
    Requirement: {{ statement }}
  max_tokens: 160
  examples:
    - given: {statement: The system must tell the owner when a valve jams.}
      reply:
        when: a valve jams.
        given: the valve has an owner.
        then: the system tells the owner that the valve has jammed.
    - given: {statement: Owners can water a bed remotely.}
      reply:
        when: they try to water a bed remotely.
        given: an owner is away from home.
        then: the system waters the bed and confirms it.

product_risk:
  system: Name the risk that the note poses to the product, and one way to reduce it. Reply in JSON.
  prompt: |
    Product: {{ idea }}
    Note: {{ note }}
  max_tokens: 130
  examples:
    - given: {idea: Let growers water their greenhouses remotely., note: Power cuts are common in summer.}
      reply:
        risk: A power cut may stop the watering on a hot day.
        mitigation: Fit each valve with a backup battery.
        likelihood: medium
        impact: high

open_question:
  system: Ask about one design choice that the requirement leaves open. Reply in JSON.
  prompt: |
    Requirement: {{ note }}
  max_tokens: 60
  examples:
    - given: {note: The system must tell the owner when a valve jams.}
      reply: {answer: "Should the owner be told at once, or in a daily report?"}
    - given: {note: The system must let users see past rainfall.}
      reply: {answer: "Should users see the rainfall of all years, or only of the last one?"}

prd_summary:
  system: Sum up the product in two short sentences. Reply in JSON.
  prompt: |
    Product: {{ idea }}
    Goal: {{ goal }}
  max_tokens: 110
  examples:
    - given: {idea: Let growers water their greenhouses remotely., goal: Reduce the number of seedlings that dry out.}
      reply:
        what: This product lets growers water their greenhouses remotely.
        why: It aims to reduce the number of seedlings that dry out.

what_if:
  system: Name one thing that could go wrong in this step. Reply in JSON.
  prompt: |
    {{ step }}
  max_tokens: 90
  examples:
    - given: {step: The system must text the owner when a valve jams.}
      reply: {answer: "What if the text message cannot be delivered?"}
    - given: {step: Power cuts are common in summer.}
      reply: {answer: "What if the power is cut?"}

handle:
  system: Say what the software does when this goes wrong. Reply in JSON.
  prompt: |
    Requirement: {{ step }}
    Problem: {{ problem }}
  max_tokens: 70
  examples:
    - given: {step: Valves close after a watering., problem: "What if a valve jams?"}
      reply: {answer: "If a valve jams, the system stops the pump and alerts the owner."}
    - given: {step: Rainfall is fetched daily., problem: "What if the rainfall is missing?"}
      reply: {answer: "If the rainfall is missing, the system keeps the last value and tries again later."}

covered:
  system: You check whether a text answers a question. Reply in JSON.
  prompt: |
    Text: {{ text }}
    Question: {{ asked }}
    Does the text answer the question?
  max_tokens: 150
  examples:
    - given: {text: The owner gets a text when a valve jams., asked: "What if the text cannot be delivered?"}
      reply: {answer: "It says nothing of a failed delivery, so no."}
    - given: {text: "If the power is cut, the valves close.", asked: "What if the power fails?"}
      reply: {answer: "It says that the valves close, so yes."}

abilities:
  system: List the main things that the product must do. Reply in JSON.
  prompt: |
    Product: {{ idea }}
  max_tokens: 140
  examples:
    - given: {idea: Let growers water their greenhouses remotely and track the rainfall.}
      reply:
        needs:
          - Growers can start a watering remotely.
          - Growers can see the rainfall.
          - Growers can stop a watering early.

entities:
  system: List the main records that the product stores, with their fields. Reply in JSON.
  prompt: |
    Product: {{ idea }}
  max_tokens: 260
  examples:
    - given: {idea: Let growers water their greenhouses remotely.}
      reply:
        records:
          - {name: Greenhouse, fields: ["id: number", "name: text"]}
          - {name: Watering, fields: ["id: number", "greenhouse id: number", "started: time"]}

usage:
  system: Say in one short sentence who the module helps, and how. Reply in JSON.
  prompt: |
    Module: {{ module }}
    {% for need in needs %}
    {{ need }}
    {% endfor %}
  max_tokens: 70
  examples:
    - given: {module: Watering, needs: [Growers can start a watering remotely.]}
      reply: {answer: It helps growers to water their beds without a visit.}
