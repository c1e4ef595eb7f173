shared:
  phrases:
    subject: the {{ kind }}
    background: "the researcher's background knowledge: unsourced"
    outline: outline
  fields:
    Section: &section {heading: a heading that says something, body: "the section in Markdown, without its heading"}
    Body: *section
    Planned: {heading: a heading that says something, gist: "its point, in one sentence"}
    Outlined: {title: the title}
    WholeDocument: {title: the title}

writer:
  tasks:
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

reviewer:
  advice:
    review: >-
      For something missing, aim at the nearest element of the type that should hold it. A figure that the
      author had to choose is shown to readers as an assumption: object only if it is unwise or the facts say
      otherwise.
