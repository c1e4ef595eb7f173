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
  fields:
    Raised:
      problem: what exactly is wrong or missing, and what it would cost, in a sentence or two
      suggestion: the fix in a few words or, where it needs a fact, the question for the author
      asks: the suggestion is a question
    Replacement: {old: the few words to replace, new: their replacement}
    Rebuttal: &named {id: objection id, reason: one sentence}
    Cut: *named
    Regraded: {id: objection id, reason: a few words}
    Triage: {ranked: objection id}

reviewer:
  advice:
    review: |
      {% if view != "part" %}
      For something missing that belongs under no line, aim at the file as a whole.
      {% endif %}
      Read on before you object: the answer may stand elsewhere. Judge the document by what it sets out to be. Pictures and layout may have been lost when it was turned into text: that is no fault of its own. Ids mean nothing to its author, so name the section or quote a few words instead.
      Give a `patch` only where the document or the facts settle the new wording. `old` is copied exactly from the target line and occurs there once; a null `new` deletes it. Never make up a number, name or rule: ask.

arbiter:
  tasks:
    rule: |
      Check each objection against {{ subject }}. Whatever you do not cut is upheld.
      `cut` the noise: what is untrue or misreads the text; what the text answers or puts out of scope; taste; advice that would fit any document; what only comes of turning the file into text; and a repeat that adds nothing to one that you keep (name it). A rebuttal counts only if the text bears it out. A true, specific point is not noise for being small: it stays, as minor.
      Under `regraded`, correct each severity that is wrong. blocker: following the document as written would fail or do harm. major: work on something central must wait for the answer, or would likely be redone. minor: real, but a competent team would settle it in passing. One major marks the whole document as not ready, so ask whether a seasoned lead would send a document of this kind and stage back for it. A wish for more detail in a sound one is minor.
      Under `ranked`, list all that stand, the costliest if left unmended first. Its author may read only ten: lead with what would get the wrong thing built, leave a core function unbuildable, or harm people, data or money.
    strengths: one specific thing that the document does well and should keep, with no ids and never as a courtesy
