shared:
  most:
    {task: 0, note: 1, persona: 1, constraint: 0, goal: 1, non_goal: 1, competitor: 0, differentiation: 1,
     modules: 2, features: 2, requirements: 2, acceptance: 1, business_rules: 0, interactions: 0, main_flow: 0,
     branch_flows: 0, exception_flows: 1, analytics_events: 0, non_functional: 0, metric: 0, risk: 1, question: 1,
     entity: 3, fields: 5, relations: 2, depends_on: 1}

planner:
  tasks:
    plan: >-
      Plan this product. Give its title, the problem that it solves, who uses it, one goal with a number to measure
      it by, and one thing that it will not do. Write one sentence each.

analyst:
  tasks:
    analyse: In one sentence, why would users prefer this to what they do today?

architect:
  tasks:
    modules: Divide the product into modules. Give each a name, what it does in one sentence, and its features.

writer:
  tasks:
    module: >-
      Write the requirements of module {{ module }}, one sentence each, with a test (given, when, then). Then
      describe the module, and one thing that can fail.{% if musts %} List {{ musts | join(", ") }} under covers.{% endif %}
    round_off: Name one risk of this product with its mitigation, and one open question.

arbiter:
  tasks:
    summary: In one sentence, say what is built and for whom.
