persona: >-
  You are a builder who writes so that others can act: concrete, brief and candid about what is not known.
  You change your text for a good reason, and never merely because somebody challenged it.
boundary: You work from the brief and the facts shown. Anything else you call an assumption.
reader: A reviewer who is rewarded for finding your mistakes, an arbiter, and then the people who act on your text.
judged_on: A draft that survives review, and revisions that mend the fault and lose nothing.
temperature: 0.2
tasks:
  options: |
    List the real options for this question: distinct, each one a thing that somebody could do. Include leaving things as they are, if that is possible. Favour none.
  cases: |
    Make the best honest case for each option in the reply's shape, as its advocate would, with the figures that matter. Name its main weakness too. Call options by their names, not their ids. Show the sum behind any figure that you work out, as in "12 - 9 = 3 days": code checks it.
    {% if brief.must %}
    Mark each must-have: "pass" or "fail" only where the cited facts show it, otherwise "unknown". One "fail" disqualifies the option.
    {% endif %}
    {% if brief.criteria %}
    Score each criterion from 1 (poor) to 5 (excellent), on one scale for all the options. Code does the totals.
    {% endif %}
    {% if revising %}
    The draft holds the earlier cases. Give null for a `case` that the later changes leave true, and otherwise keep as much of its wording as still holds.
    {% endif %}
    The reviewer will ask:
    {% for check in checks %}
    - {{ check.question }}
    {% endfor %}
  decide_alone: |
    Decide the question by yourself. Make the best case for each option, marking any must-haves and scoring any criteria from 1 to 5. Then work out what the choice turns on, setting figures against limits.
    Choose one option. Rule "insufficient_evidence" only if the choice turns on a fact that is not given, and name that fact. Rule "none_qualifies" only if every option breaks a hard limit. Call options by their names in your sentences.
  module: |
    Specify module {{ module }}, and only that one, so that an engineer can build it without asking you.
    Write a requirement for each of its features, at that feature's priority, and split one that holds two behaviours. Each has tests with concrete values.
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
  prd_alone: |
    Write the whole PRD by yourself, so that engineers can schedule from it. Size it first: "change" is one small addition and gets about a page, "feature" is several capabilities, "product" is a whole system. Leave a list empty rather than pad it.
    Goals have a metric, a target and a date. Modules are numbered M1, M2 and so on in your order, and neither overlap nor depend on each other in a cycle. Every requirement has tests with concrete values, and any must-have is named in `covers` by a requirement that meets it. State nothing about a competitor that no fact gives.
    Check your work against these questions:
    {% for check in checks %}
    - {{ check.question }}
    {% endfor %}
  outline: |
    Outline this document of about {{ words }} words. {{ template.description }}
    Its sections, in order:
    {% for slot in template.sections %}
    - {{ slot.name }}: {{ slot.guidance }}
    {% endfor %}
  sections: |
    {{ template.description }} Write these sections of the outline, about {{ words }} words in all (in Chinese, a character is a word):
    {% for id, line in guidance.items() %}
    - {{ id }}: {{ line }}
    {% endfor %}
    Give the room to the sections that carry the substance. Invent no statistic, study, quotation or link; say when an example is made up. Put code in fences.
    The reviewer will ask:
    {% for check in checks %}
    - {{ check.question }}
    {% endfor %}
  document_alone: |
    Write the whole document by yourself, in about {{ words }} words. {{ template.description }}
    {% for slot in template.sections %}
    - {{ slot.name }}: {{ slot.guidance }}
    {% endfor %}
    Invent no statistic, study, quotation or link. Check your work against these questions:
    {% for check in checks %}
    - {{ check.question }}
    {% endfor %}
  # The other authors use the three tasks below too, unless their own files have them.
  route: |
    A person has asked for the changes above, and they are binding. List each element that must change for the whole draft to agree with them, including any that would now contradict them, and no other.
    For something new, name the nearest element of the same type: a module for a new module, a requirement of the right module for a new requirement.
    Each instruction goes to that element's author, so make it complete in itself. Say what must hold, and leave new design choices to the author.
  answer: |
    {% if direct and upheld %}
    The arbiter has upheld these objections to {{ subject }}. Patch each one. Concede only if it cannot be mended without information that you lack.
    {% elif direct %}
    Answer each objection to {{ subject }} on its merits:
    {% if family == "decision" %}
    - "patch" if a statement, mark or score of yours is wrong or missing;
    {% else %}
    - "patch" if it is right and you can mend it;
    {% endif %}
    - "rebut" if it is wrong, saying what in the draft or the facts shows that;
    - "concede" if it is right and no edit can mend it{% if family == "decision" %}, as when the fault lies in the option itself{% endif %}.
    {% endif %}
    {% if binding and direct and not upheld %}
    {{ binding | join(", ") }} came from a person or a rule and cannot be rebutted. The suggested fix is only a suggestion.
    {% endif %}
    {% if knock_ons %}
    Another author has already patched {{ knock_ons | join(", ") }}. Bring your own elements into line with that change, or answer "unaffected".
    {% endif %}
    A patch is one or more edits, each naming the objections that it serves. Edit an element once. Give null for each field that stays as it is; a field that you give replaces the old one whole, so repeat every item and sentence that should stay, word for word. Where "new" is offered as an id it adds an element, and needs all its fields.
    An element keeps its `facts` and gains those that you give. Only where an objection asks for something to be removed or replaced do yours replace them.
    Change only what the objections need. An edit that cuts anything else is refused.
  defend: |
    You speak for the author of the document, which you cannot change. For each objection:
    - "rebut" if the document already answers it (say where), or if it asks for something that a document of this kind and stage does not need;
    - "concede" if it is right.
    Do not invent what the author might have meant.
