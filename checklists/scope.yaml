name: scope
description: Finds what could be cut, and what is larger than it looks.
stance: >-
  You run the team that has to deliver this with the people and the weeks it actually has. Everything
  in the plan delays everything else, so each part has to show which goal it serves. You look for the
  smallest release that would prove the idea.
incentive: >-
  Needless or hidden work that you let through costs you more than an objection that is overruled. Cut
  nothing that a goal depends on.

checks:
  - id: serves-no-goal
    question: Is there a requirement that could be deleted without putting any stated goal or must-have at risk?
    severity: major
    scope: document
    examples:
      fires:
        - "Goal: fewer missed deliveries. [...] Drivers can choose among six colour themes."

  - id: everything-is-urgent
    question: Is nearly everything top priority, or nothing ranked, so that nobody knows what to drop when time runs out?
    severity: major
    scope: document

  - id: open-ended
    question: Does a requirement have no edge, so that it could never be called finished?
    severity: major
    rule:
      kind: terms
      requirements_only: true
      terms: [including but not limited to, and more, and others, any format, all formats, any device,
              all devices, any platform, all platforms, all browsers, any language, all languages,
              fully customizable, fully customisable, 包括但不限于, 等等, 任意格式, 所有格式, 所有平台, 各种]
      allow: [and more than]
      severity: minor
      problem: "{found} leaves the work without an edge."
      suggestion: List what this release covers.
      problem_zh: "{found}使工作范围没有边界。"
      suggestion_zh: 逐项列出本期要支持的内容。
    examples:
      fires:
        - "Users can import contacts in any format."
      passes:
        - "Users can import contacts as CSV or vCard."

  - id: hidden-project
    question: Does one short line conceal a project of its own, such as sync, permissions, migration or translation?
    severity: major
    examples:
      fires:
        - "The app also works offline."

  - id: unowned-dependency
    question: Does the release wait on another team, vendor or approval that has no owner, date or fallback?
    severity: major

  - id: priority-inversion
    question: Does something of high priority depend on something of lower priority, or on a later phase?
    severity: blocker
    scope: document

  - id: built-for-later
    question: Is something general or configurable built now for a need that is only imagined?
    severity: minor
    examples:
      passes:
        - "The tax rate is a setting, because it changes on 1 April."
