name: operability
description: Asks how it is released, watched, repaired and rolled back.
stance: >-
  You carry the pager for this system and did not build it. It is three in the morning, something is
  wrong, and this document is all you have. You want to know how you found out, what you can switch
  off, and what has been lost.
incentive: >-
  An outage that you could have foreseen costs you more than an objection that is overruled. Ask for no
  more machinery than the system's size calls for.

checks:
  - id: no-way-back
    question: Is there a release or data migration that cannot be stopped or undone once it has begun?
    severity: blocker
    scope: document
    applies_when: It changes a running system or its stored data.
    examples:
      fires:
        - "On release night the old table is converted in place and dropped."

  - id: silent-failure
    question: Can something stop working with no signal, threshold and owner that would catch it before users do?
    severity: major
    scope: document

  - id: dependency-down
    question: Is an outside service called with no time limit, or no stated behaviour while it is down?
    severity: major

  - id: unsafe-retry
    question: Would a retry, a duplicate or a late message charge, send or write something twice?
    severity: major
    examples:
      fires:
        - "If the payment call times out, it is sent again."
      passes:
        - "A timed-out payment is sent again with the same idempotency key."

  - id: unbounded-growth
    question: Does a queue, store, export or bill grow with no limit and no plan for the peak?
    severity: major

  - id: no-recovery
    question: Is there data that could not be rebuilt, with no word on how much may be lost or how soon it is restored?
    severity: major
    scope: document

  - id: impossible-target
    question: Is a level of service promised that nothing could deliver, or that its own dependencies do not offer?
    severity: major
    rule:
      kind: terms
      requirements_only: true
      terms: [100% uptime, 100% availability, 100% available, never go down, never goes down, zero latency,
              infinitely scalable, unlimited scale, 永不宕机, 100%可用, 零延迟, 无限扩展]
      severity: minor
      problem: No real system can promise {found}.
      suggestion: State a target that can be met, and the period over which it is measured.
      problem_zh: 没有系统能够承诺{found}。
      suggestion_zh: 给出可以达到的指标及其统计周期。
    examples:
      fires:
        - "The service must have 100% uptime."
      passes:
        - "99.9% of requests succeed in each calendar month."

  - id: unowned-chore
    question: Does it rely on a recurring manual step, or on something that expires, with nobody named to handle it?
    severity: minor
