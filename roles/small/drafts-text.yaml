# What a small model is asked in a review, a document or a revision.

title:
  system: Give the text a short title. Reply in JSON.
  prompt: |
    {{ topic }}
  max_tokens: 40
  examples:
    - given: {topic: Let growers water their greenhouses from anywhere with an app.}
      reply: {answer: Remote greenhouse watering}

headings:
  system: You plan one part of a text. Give each section a short heading. Reply in JSON.
  prompt: |
    Topic: {{ topic }}
    {% for note in notes %}
    Note: {{ note }}
    {% endfor %}
    Give {{ count }} different headings for the {{ part }}.
  max_tokens: 140
  examples:
    - given: {topic: Watering a greenhouse, notes: [], count: 2, part: points}
      reply: {headings: [Water early in the morning, Check the soil before you water]}

section:
  system: You write one section of a text, in plain sentences. Use only figures from the notes. Reply in JSON.
  prompt: |
    Topic: {{ topic }}
    {% for note in notes %}
    Note: {{ note }}
    {% endfor %}
    Section: {{ heading }}
    Content: {{ guidance }}
  max_tokens: 420
  examples:
    - given:
        topic: Watering a greenhouse
        notes: [At noon a third of the water evaporates.]
        heading: Water early in the morning
        guidance: One point, with an example.
      reply:
        sentences:
          - Water at dawn, while the soil is still cool.
          - At noon a third of the water evaporates before it reaches the roots.
          - A tomato bed soaked at dawn, for example, stays moist until evening.

reword:
  system: Rewrite the sentence as told, and change nothing else. Reply in JSON.
  prompt: |
    Sentence: {{ sentence }}
    Change: {{ change }}
  max_tokens: 110
  examples:
    - given: {sentence: The system must refuse more than 4 waterings a day., change: Raise the daily limit to 6 waterings.}
      reply: {answer: The system must refuse more than 6 waterings a day.}
    - given: {sentence: The grower gets a text when a valve jams., change: Send alerts by email instead.}
      reply: {answer: The grower gets an email when a valve jams.}

reader_question:
  system: Ask one practical question that a reader of the text would still have. Reply in JSON.
  prompt: |
    {{ step }}
  max_tokens: 90
  examples:
    - given: {step: "Water at dawn, while the soil is still cool."}
      reply: {answer: "How can I tell that a bed has had enough water?"}

clarify:
  system: Answer the reader in one sentence that can be added to the text. Reply in JSON.
  prompt: |
    Text: {{ step }}
    {% for note in notes %}
    Note: {{ note }}
    {% endfor %}
    Reader: {{ problem }}
  max_tokens: 90
  examples:
    - given:
        step: Water at dawn, while the soil is still cool.
        notes: []
        problem: How can I tell that a bed has had enough water?
      reply: {answer: A bed has had enough water when the soil is damp a finger deep.}
