# What a small model is asked in a decision. Each example is sent as an earlier exchange.

about:
  system: Answer the question by picking one of the choices. Reply in JSON.
  prompt: |
    Notes:
    {% for note in notes %}
    {{ note }}
    {% endfor %}
    Which option are these notes about?
    {% for option in options %}
    - {{ option }}
    {% endfor %}
  max_tokens: 120
  examples:
    - given:
        notes: [The round is 90 km long., The van's battery lasts 140 km.]
        options: [Hire a diesel truck, Use the electric van]
      reply: {option: Use the electric van}

rule_met:
  system: You check facts against rules. Reply in JSON.
  prompt: |
    {% if fact_first %}
    Fact: {{ fact }}
    Rule: {{ rule }}
    {% else %}
    Rule: {{ rule }}
    Fact: {{ fact }}
    {% endif %}
    Is the rule met?
  max_tokens: 70
  examples:
    - given: {rule: Dogs must be kept on a lead in the park., fact: Rex runs loose in the park.}
      reply: {answer: "Running loose is not being on a lead, so no."}
    - given: {rule: Suppliers must accept payment in euros., fact: Acme takes dollars and euros.}
      reply: {answer: "Euros are among what Acme takes, so yes."}

will_it_work:
  system: Reply in JSON.
  prompt: |
    {% for note in notes %}
    {{ note }}
    {% endfor %}
    Will it work?
  max_tokens: 90
  examples:
    - given: {notes: [The shelf is 40 cm wide., The printer measures 400 cm across.]}
      reply: {answer: "The printer is too wide for the shelf, so no."}
    - given: {notes: [The road will be shut for 5 days., The hay runs out after 50 days.]}
      reply: {answer: "The hay outlasts the closure, so yes."}
    - given: {notes: [The coach has 3 seats., 30 pupils signed up.]}
      reply: {answer: "There are too few seats, so no."}
    - given: {notes: [Building the set is 1 week of work., The show opens in 10 weeks.]}
      reply: {answer: "The set is ready in time, so yes."}

options:
  system: List the choices that a question offers. Reply in JSON.
  prompt: |
    {{ asked }}
  max_tokens: 120
  examples:
    - given: {asked: "Should the orchard buy a cider press?"}
      reply: {options: [Buy a cider press, Do not buy a cider press]}
    - given: {asked: "Do we mend the tractor this winter, or hire one at harvest?"}
      reply: {options: [Mend the tractor this winter, Hire a tractor at harvest]}

# One template for every question about an option, so that they all share a cached prefix.
weigh:
  system: Answer from the notes, in one short sentence. Reply in JSON.
  prompt: |
    Notes:
    {% for note in notes %}
    {{ note }}
    {% endfor %}
    Option: {{ option }}
    {% if side in ("benefit", "drawback") %}
    What is its main {{ side }}?
    {% elif side == "risk" %}
    What could go wrong with it?
    {% elif side == "mitigation" %}
    Risk: {{ risk }}
    What can we do beforehand to prevent that?
    {% else %}
    Risk: {{ risk }}
    Is its {{ side }} low, medium or high?
    {% endif %}
  max_tokens: 90
  examples:
    - given: {notes: [A press is dear., With a press no apples go to waste.], option: Buy a cider press, side: benefit}
      reply: {answer: No apples go to waste.}
    - given: {notes: [Hired tractors are new but scarce.], option: Hire a tractor, side: drawback}
      reply: {answer: Hired tractors are scarce.}
    - given: {notes: [Apples rot fast.], option: Pick by hand, side: mitigation, risk: Picking may run late.}
      reply: {answer: Start the picking early and check progress every week.}

is_drawback:
  system: You judge objections. Reply in JSON.
  prompt: |
    Option: {{ option }}
    Objection: {{ objection }}
    Is that a drawback of the option?
  max_tokens: 90
  examples:
    - given: {option: Hire a tractor, objection: Tractors are scarce at harvest.}
      reply: {answer: "There may be none to hire, so yes."}
    - given: {option: Buy a cider press, objection: No windfall apples go to waste.}
      reply: {answer: "Less waste is a benefit, so no."}

prefer:
  system: Read the notes, then pick one of the options. Reply in JSON.
  prompt: |
    Notes:
    {% for note in notes %}
    {{ note }}
    {% endfor %}
    {{ asked }}
    {% for option in options %}
    - {{ option }}
    {% endfor %}
  max_tokens: 120
