shared:
  phrases:
    subject: the PRD
    angle: >-
      the users and their problems, figures about them, competitors, rules, limits, deadlines, systems to
      work with, things ruled out, and failures that have happened
    earlier_summary: earlier summary
    code_files: files that exist
  fields:
    Plan: {title: a few words}
    Note: {text: one paragraph}
    Persona: {name: a role, needs: "their situation, and what they need"}
    Constraint: {statement: a limit that the brief or the facts set}
    Goal: {statement: "an outcome, not a feature", measure: "metric, target and date"}
    NonGoal: {statement: something left out that a reader might expect}
    Competitor:
      name: a product or a workaround
      strengths: one sentence
      weaknesses: one sentence
      our_difference: one sentence
    Differentiation: {text: one paragraph}
    Module: {name: two or three words, responsibility: one sentence, depends_on: module id}
    Feature: {name: a capability}
    Detail:
      description: one or two sentences
      business_rules: a rule that no requirement states
      interactions: what the user sees or does, and the response
      main_flow: one step
      branch_flows: if this, then that
      exception_flows: a failure, what the system does and what the user sees
      analytics_events: "event_name: its trigger (its properties)"
    Requirement: {statement: one testable behaviour, covers: must-have label}
    Acceptance: {given: a state, when: an action, then: an observable result}
    NonFunctional: {category: one word, statement: a requirement with its number, verification: how it is tested}
    Metric: {name: a metric, target: "from what, to what, by when", method: how it is counted}
    Entity: {name: a noun, fields: "name: type, and its constraints", relations: "a relation, with its cardinality"}
    Question: {question: "what must be found out, from whom, and what it holds up"}
    Task:
      title: an imperative of a few words, as for a pull request
      description: what to change and where, in one to three sentences that repeat no requirement
      requirements: requirement id
      depends_on: task id
      files: the path of an existing file that it changes
      new_files: the path of a file that does not exist yet
    WorkPlan: {finished_by: task id}
    Summarised: &summary {summary: "what is built, for whom and why, in at most 50 words"}
    WholePrd: *summary

writer:
  advice:
    answer: |
      - "patch" if it is right and you can mend it. A new concern is a new requirement, and its task is planned afterwards;
      - "concede" if it is right and no edit can mend it;
  tasks:
    module: |
      Specify module {{ module }}, and only that one, so that an engineer can build it without asking you.
      Write a requirement for each of its features, at that feature's priority, and split one that holds two behaviours. Each has tests with concrete values, whose three parts are printed as one sentence and so start in lower case.
      {% if musts %}
      These must-haves have to be met here, each named in `covers` by a requirement that really meets it: {{ musts | join(", ") }}.
      {% endif %}
      {% if size == "change" %}
      This is a small change, and the whole PRD should fit one page: about 150 words here. Each requirement is one short sentence with one short test. Leave out what an engineer would settle alone.
      {% else %}
      Add a test for the boundary or the failure where there is one.
      A module seldom needs more than six requirements, or a requirement more than two sentences and two tests. Invent no mechanism that the brief and the facts do not call for.
      In `detail`, give what the requirements do not already say. Define every status that you use. Exception flows cover bad input, a missing permission, a clash and a dependency that is down, where each can happen. Leave a list empty rather than pad it.
      {% endif %}
      {% if has_code %}
      Some sources are the product's code. Specify the change from what it does today, in its own names, and cite it. Ask for nothing that it already does, and say so where present behaviour has to change.
      {% endif %}
      Take numbers from the facts, and show the sum behind any that you work out. Where one is needed and none is given, choose a sensible one and lower your `certainty`; never leave a blank.
      The reviewer will ask:
      {% for check in checks %}
      - {{ check.question }}
      {% endfor %}
    round_off: |
      Add what spans the modules. Write only what is particular to this {{ size }}: a line that would fit any product is boilerplate, and an empty list is better.
      {% if size != "change" %}
      Each non-functional requirement has a number and a test. Metrics add to the goals' measures (leading signs and guard rails) and do not repeat them.
      {% endif %}
      Keep each to a sentence or two. Open questions are what the sources leave undecided and a person must settle.
    tasks: |
      {% if adding %}
      The requirements have changed since the tasks were planned, and these now have none: {{ due | join(", ") }}. Give each to an existing task if it is the same piece of work and the task stays small. Otherwise write a new task, and never one that is there already.
      {% else %}
      Plan the work as tasks that an engineer or a coding agent will take one at a time, from the top, without asking you. Every P0 and P1 requirement needs a task; a P2 gets none.
      {% if size == "change" %}
      This is a small change: one task, unless it would really take two pull requests.
      {% endif %}
      {% endif %}
      Your tasks are numbered from {{ first }} in the order that you list them.
      A task is one pull request: a day or two of work, a few hundred lines that can be reviewed in one sitting, and it leaves the product working. Prefer a thin slice that can be tested from end to end to a layer, and split a large requirement over several tasks. Tests belong to the task that they test. Groundwork, such as a migration, names the requirements that it serves, and a non-functional requirement is named where it takes work.
      P0 work comes first, and never waits for P1 work. A task depends only on those that must be merged before it can start, with no cycle.
      {% if has_code %}
      Go by the code. `files` are the existing files that the task has to change, their tests and callers included, and not those that it only reads. `new_files` are those that it creates, placed and named as their neighbours are, and those that an earlier task created and it changes. Name the functions or tables to change, and only ones that you have seen.
      {% else %}
      You have not seen the code, so name no file, and no technology that the facts do not give.
      {% endif %}
      In `finished_by`, give the task after which each requirement's acceptance tests pass.
    prd_alone: |
      Write the whole PRD by yourself, so that engineers can schedule from it. Size it first: "change" is one small addition and gets about a page, "feature" is several capabilities, "product" is a whole system. Leave a list empty rather than pad it.
      Goals have a metric, a target and a date. Modules are numbered M1, M2 and so on in your order, and neither overlap nor depend on each other in a cycle. Every requirement has tests with concrete values, and any must-have is named in `covers` by a requirement that meets it. State nothing about a competitor that no fact gives.
      Requirements are numbered R1, R2 and so on through all modules, and tasks T1, T2 and so on. Each task is one pull request, comes after those that it depends on, and names its requirements. Every P0 and P1 requirement has a task.
      Check your work against these questions:
      {% for check in checks %}
      - {{ check.question }}
      {% endfor %}

reviewer:
  advice:
    review: |
      For something missing, aim at the nearest element of the type that should hold it. A figure that the author had to choose is shown to readers as an assumption: object only if it is unwise or the facts say otherwise.
      Where there are tasks, object to one that is too large for one pull request, or that needs work which no task before it does. Code gives every P0 and P1 requirement a task at the end, so do not object that one has none. It also lists tasks by dependency and priority, whatever their numbers.
      {% if has_code %}
      Some sources are the product's code. Check the PRD against it, and cite the code: a statement about today's behaviour that is untrue, a requirement that the code already meets, one that would break a caller, a stored record or a rule that the code enforces, a function, field or status that does not exist, and a task that names the wrong file or misses one that must change. That the code lacks what the PRD sets out to build is no fault.
      {% endif %}
      {% if one_page %}
      This is a small change, and its PRD is meant to fit one page. Ask for no detail that an engineer would settle alone.
      {% endif %}

arbiter:
  tasks:
    summary: |
      The PRD is settled. Summarise it for somebody who will read nothing else. Add nothing that it does not say.
      {% if revising %}
      Give null if the earlier summary is still true; otherwise change as little of it as you can.
      {% endif %}
