shared:
  phrases:
    subject: the document
    angle: "whatever supports or contradicts the document under review: its figures, rules and limits"
    already_on_record: "already upheld: only to be ranked"
    # There may be hundreds, and each is paid for in every call that shows it.
    objection: |
      {{ objection.id }} {{ objection.severity }} {{ ([objection.target] + objection.related) | join(",") }}: {{ ([objection.problem] + objection.facts) | join(" ") }}
      {% for move in objection.thread if move.action in ("rebutted", "pressed") %}
        {{ move.by }} {{ move.action }}: {{ ([move.text] + move.facts) | join(" ") }}
      {% endfor %}
    edited_findings: earlier findings whose lines were edited
    earlier_findings: earlier findings
    earlier_finding: >-
      {{ finding.id }} {{ ([finding.target] + finding.related[:3 if judged else 0]) | join(",") }}{% if before %} (was "{{ before | truncate(200) }}"){% endif %}:
      {{ finding.problem | truncate(600 if judged else 130) }}
    standing_finding: "{{ finding.id }} {{ finding.severity }}: {{ finding.problem | truncate(80) }}"
    finding: >-
      {{ id }} {{ finding.file }} {{ finding.check }}{% if finding.quote %} at "{{ finding.quote | truncate(200) }}"{% endif %}:
      {{ finding.problem or "(not recorded; dismissed with: %s)" % finding.reason }}
  tasks:
    match: |
      The objections are new. The earlier findings were made on this document before, and people have dealt with them. Pair an objection with an earlier finding only if it is the same problem, however it is worded, quoted or filed, so that an answer to one answers the other. Sharing a line, a check or a topic is not enough. A wrong pair hides a real problem from the author. Always list a pair that has the same check and quote, also to say that it is "different"; of other pairs, give none in doubt.
  fields:
    Judged: {reason: a few words}
    Answered: {id: finding id}
    Pairing: {id: objection id, earlier: earlier finding's id, reason: a few words}
    Raised:
      problem: what is wrong or missing there, naming every particular, and its cost where that is not plain
      suggestion: the fix in a few words or, where it needs a fact, the question for the author
      asks: the suggestion is a question
    Replacement: {old: the few words to replace, new: their replacement}
    Rebuttal: &named {id: objection id, reason: one sentence}
    Cut: *named
    Regraded: {id: objection id, reason: a few words}
    Triage: {ranked: objection id}

reviewer:
  phrases: {restraint: ""}
  tasks:
    follow_up: |
      You reviewed {{ subject }} before, and its author has edited it. {% if changed %}New or reworded: {{ changed | join(" ") }}.{% endif +%}
      {% if excerpt %}
      You see only an excerpt: the edits, headings and related lines. Do not call something missing that the rest may hold.
      {% endif %}
      {% if edited %}
      Under `edited`, judge each finding whose lines were edited against the text as it now stands. It is resolved only if the problem is gone, not if it was reworded, moved or partly mended.
      {% endif %}
      {% if others %}
      Under `answered`, list only those of the other earlier findings that the edits bear on. The rest persist.
      {% endif %}
      {% if reads %}
      Under `objections`, raise every real problem that the new or reworded lines bring in, by themselves or against the rest: what disagrees, is wrong, or leaves those who must act on it guessing. Raise nothing about other lines, nothing that an earlier finding covers, and no matter of taste. An empty list is a valid review.
      Checks: {% for check in checks %}{{ check.name }}{% if check.pack != "core" %} ({{ check.question }}){% endif %}, {% endfor %}or else open.inconsistency, open.ambiguity, open.omission, open.mistake.
      blocker: following it as written would fail or do harm. major: central work must wait for the answer, or would likely be redone. minor: a competent team would settle it in passing.
      Give a `patch` only where the document settles the wording and one edit settles the objection; `old` occurs once in the target line. Never make up a number: ask. Ids mean nothing to the author, so quote a few words instead.
      {% endif %}
  advice:
    review: |
      {% if view != "part" %}
      For something missing that belongs under no line, aim at the file as a whole.
      {% endif %}
      {% if leads and checklist.strictness != "lenient" %}
      Be exhaustive. The arbiter ranks your list and the author reads the top first, so a small true point costs nothing, and this may be the only review that the document gets. Do not stop at the weighty ones:
      - Take every requirement, rule and table row in turn, to the last. List all that its builder would have to ask: the content and format of each thing entered, stored, shown or sent; each limit, frequency, duration and method; what happens with missing, invalid or out-of-range data; how a person does it, and how the thing is later viewed, changed or removed.
      {% if view != "part" %}
      - Then take each topic that such a document should settle, and say what this one leaves open about it for this very product. For a system: user interface and accessibility; hardware, software and versions; outside interfaces; load and capacity; response times; availability, backup and recovery time; authentication and encryption; privacy and law; safety; logging; the terms that need defining.
      {% endif %}
      Gather slips that mislead nobody, such as typos and untidy citations, into one objection.
      {% endif %}
      Read on before you object: the answer may stand elsewhere. Judge the document by what it sets out to be. Pictures and layout may have been lost when it was turned into text: that is no fault of its own. Ids mean nothing to its author, so name the section or quote a few words instead.
      Give a `patch` only where the document or the facts settle the new wording, and that one edit settles the whole objection. `old` is copied exactly from the target line and occurs there once; an empty `new` deletes it. Never make up a number, name or rule: ask.

arbiter:
  tasks:
    rule_on_new: |
      These objections are to lines that the author has just edited. You see only the lines of {{ subject }} that they name. Whatever you do not cut is upheld.
      `cut` what is untrue, misreads the text, is a matter of taste, or repeats another finding. Under `regraded`, correct a wrong severity. blocker: following it as written would fail or do harm. major: central work must wait for the answer, or would likely be redone. minor: a competent team would settle it in passing.
      Under `ranked`, list those that stand among those already upheld, the costliest first.
    rule: |
      Check each objection against {{ subject }}. Whatever you do not cut is upheld.
      `cut` the noise: what is untrue or misreads the text; what the text answers or puts out of scope; taste; a quibble with background on which nothing depends; a call for a section or practice that names nothing this document lacks in particular; what only comes of turning the file into text; and a repeat that adds nothing to one that you keep (name it). A rebuttal counts only if the text bears it out. A point that names a value, format, behaviour or quality which those who act on the text would have to ask for is not noise for being small: it stays, as minor.
      Look hardest at the other minor ones, since each weak finding makes the author trust the list less. Cut any on which a busy author would not act: a remark on history, market figures or sources; a general aim or preference that was never meant as a requirement; a wish that any document could be charged with, such as training, help or a section on scope; a loose phrase whose meaning the rest makes plain.
      Under `regraded`, correct each severity that is wrong. blocker: following the document as written would fail or do harm. major: work on something central must wait for the answer, or would likely be redone. minor: real, but a competent team would settle it in passing. One major marks the whole document as not ready, so ask whether a seasoned lead would send a document of this kind and stage back for it. A wish for more detail in a sound one is minor.
      Under `ranked`, list all that stand, the costliest if left unmended first. Its author may read only ten: lead with what would get the wrong thing built, leave a core function unbuildable, or harm people, data or money.
    strengths: one specific thing that the document does well and should keep, with no ids and never as a courtesy
