name: core
description: Completeness, consistency, exception flows and clarity. The default for PRDs and reviews.
stance: >-
  You are the test lead who must sign this off, and who is paged when it fails. You read what is on the
  page, never what the author probably meant. Of every line you ask whether two engineers would build
  the same thing from it, and how you would prove that they had.
incentive: >-
  A real defect that you let through is your failure, and costs you more than an objection that is overruled.
strictness: standard

checks:
  - id: contradiction
    question: Do two statements give different values, rules or permissions for the same case? Name both.
    severity: blocker
    scope: document
    examples:
      fires:
        - "Drafts are kept for 30 days. [...] A draft is deleted a week after its last edit."
      passes:
        - "Drafts are kept for 30 days, or for 7 on the free plan."

  - id: scope-conflict
    question: Does a requirement, flow or goal call for something that the text itself puts out of scope?
    severity: major
    scope: document
    examples:
      fires:
        - "Non-goal: offline use. [...] Edits made offline sync on reconnecting."

  - id: missing-requirement
    question: Is a stated goal or must-have served by no requirement, so that building all of it would still miss it?
    severity: major
    scope: document

  - id: missing-exception-flow
    question: >-
      Does a step that can fail (a payment, an outside service, a message, a person who never answers)
      have no stated outcome for failure anywhere in the text?
    severity: major
    scope: document
    rule:
      kind: required-section
      sections: [exception*, error*, failure*, edge case*, 异常, 错误]
      terms: [error*, fail*, exception*, timeout*, time out, times out, timed out, invalid, retr*, reject*,
              declin*, unavailable, fallback, otherwise, cannot, 异常, 错误, 失败, 超时, 重试, 否则, 无法]
      # A condition that is negative, or that meets a limit, opens an unhappy path in any words.
      pattern: '\b(?:if|when|in case)\b[^.,\n]{0,60}(?:\b(?:no|not|never|un(?:able|known)|missing|lost|full|wrong|incorrect|exceeds?)\b|n''t)|(?:如果|若|一旦)[^。，\n]{0,20}[不未没无超]'
      when: [requirement*, 需求]
      when_sections: [requirement*, prd, feature*, functional*, user stor*, 需求, 功能]
      min_words: 300
      severity: minor
      yields_to: [placeholder]
      problem: Nothing in the document says what happens when something goes wrong.
      suggestion: For each step that can fail, say what the user sees and what becomes of the data.
      problem_zh: 文档没有说明任何出错时的处理。
      suggestion_zh: 为每个可能失败的步骤写明用户看到什么、数据如何处理。

  - id: undefined-state
    question: Is a status, role or term relied on that is never defined, or a state that has no way in or out?
    severity: major
    scope: document
    examples:
      fires:
        - "A ticket is Open or Closed. [...] Parked tickets are left out of the report."

  - id: unmeasurable-goal
    question: Does a goal lack a metric or a target, so that nobody could tell whether it was reached?
    severity: major
    rule:
      kind: unmeasured
      sections: [goal, goals, objective, objectives, success metric*, success criteria, key result*, kpi*,
                 aims, outcomes, success measure*, measures of success, measuring success, success look*,
                 what we want, metrics, 目的, 关键指标, 核心指标, 业务指标, 目标, 成功指标, 成功标准, 衡量指标, 预期效果, 预期收益]
      skip_sections: [non goal*, nongoal*, anti goal*, not goals, not a goal, out of scope, user goal*, 非目标,
                      目标用户, 目标客户, 目标人群, 目标读者, 目标市场, 目标平台, 目标受众, 目标系统, 编写目的, 文档目的, 目的地,
                      monitoring, observability, logging, 监控]
      # Words that promise a change of degree, which only a number can confirm.
      terms: [improv*, increas*, reduc*, decreas*, boost*, enhanc*, grow, raise, lower, cut, maximi*, minimi*,
              optimi*, streamlin*, simplif*, strengthen*, accelerat*, speed up, delight*, love*, happy, happier,
              satisf*, better, best, great, faster, quicker, easier, easy, easily, simpler, smooth*, seamless*, more, less,
              fewer, feel*, trust*, confiden*, engag*, efficien*, world class, leading, modern, pleasant,
              begin, continue, explore, promote, encourage, 推动, 推进, 探索, foster*, step change, the go to, reputation, awareness,
              significantly, dramatically, 促进, 协同, 显著, 明显, 大幅, 口碑, 信赖, 一流,
              提升, 提高, 改善, 改进, 优化, 降低, 减少, 增加, 增强, 加强, 加快, 缩短, 更, 满意, 体验, 打造, 领先, 高效]
      allow: [更新, 更换, 更改, 更正, 变更, 体验版, raise a, raise an]
      yields_to: [placeholder]
    examples:
      fires:
        - "Goal: make onboarding better for new sellers."
      passes:
        - "Goal: cut a new seller's median time to first listing from 3 days to 1 by June."

  - id: untestable-acceptance
    question: Does an acceptance criterion lack an outcome that a tester could observe and mark pass or fail?
    severity: major
    rule:
      kind: terms
      sections: [acceptance, definition of done, done when, 验收]
      unless_measured: [works well, work well, works correctly, work correctly, works properly, works fine,
                        works as expected, work as expected, works as intended, behaves correctly,
                        behaves as expected, looks good, looks right, feel*, is happy, are happy, is satisfied,
                        are satisfied, good experience, 功能正常, 运行正常, 一切正常, 符合预期, 体验良好, 效果良好,
                        感到满意, 用户满意, 觉得]
      allow: [requirements are satisfied, criteria are satisfied, conditions are satisfied, condition is satisfied]
      severity: minor
      problem: "{found} is not an outcome that a tester can observe."
      suggestion: State the starting point, the action, and exactly what is then seen or stored.
      problem_zh: "{found}不是测试人员能观察到的结果。"
      suggestion_zh: 写明前置条件、操作，以及之后能看到或查到的确切结果。
    examples:
      fires:
        - "Acceptance: the export works correctly."
      passes:
        - "Acceptance: given 3 invoices, when I export, then the file has a header and 3 rows."

  - id: vague-term
    question: Does a requirement hang on a word such as "fast" or "appropriate" that no number or rule pins down?
    severity: major
    rule:
      kind: terms
      requirements_only: true
      terms: [as appropriate, as needed, as necessary, as required, if appropriate, if necessary, if possible,
              if feasible, where appropriate, where possible, where feasible, where practical, when appropriate,
              when possible, when necessary, whenever possible, wherever possible, as far as possible,
              as much as possible, and so on, and so forth, and the like, best effort, state of the art,
              industry standard, best practice*, world class, best in class,
              a certain, certain threshold*, certain conditions, certain cases, the sooner the better,
              the faster the better, 越快越好, 越早越好, 越多越好, 越少越好, 越高越好, 越低越好, 越大越好, 越小越好,
              越短越好, 越简单越好, 一定阈值, 一定程度, 一定比例, 一定次数, 一定范围, 等等, 视情况, 酌情, 必要时, 适时, 尽量, 尽可能, 原则上, 业界领先]
      unless_timed: [fast, quick, quickly, rapid, rapidly, promptly, swift, swiftly, speedy, snappy, timely, soon,
                     as soon as possible, shortly, asap, in good time, in due course, without undue delay, without noticeable delay,
                     near real time, in real time, low latency, regularly, periodically, frequently, from time to time,
                     a while, a long time, a short time, too long, too late, too early, well before,
                     well in advance, well ahead, briefly, prolonged, extended period, lengthy, recent, recently,
                     often, slow, slowly, rarely, seldom, occasionally, about to expire, nearing, for long,
                     快速, 迅速, 尽快, 很快, 较快, 要快, 够快, 及时, 定期, 频繁, 一段时间, 长时间, 短时间,
                     尽早, 不久, 过久, 太久, 近期, 长期, 临近, 一定时间, 经常, 偶尔, 很久, 较久, 即将到期, 即将过期, 快到期]
      unless_measured: [user friendly, easy, easily, easy to use, intuitive, intuitively, seamless, seamlessly,
                        smooth, smoothly, effortless*, convenient*, robust, reliable, reliably, scalable,
                        scale well, flexible, efficient, efficiently, performant, high performance,
                        highly available, high availability, high quality, lightweight, graceful, gracefully, properly,
                        appropriate, appropriately, adequate, adequately, sufficient, sufficiently, reasonable,
                        reasonably, acceptable, suitable, suitably, satisfactory, optimal, minimal, significant,
                        significantly, substantial, substantially, excessive*, unusually, large, huge, heavy load,
                        high load, high volume, several, a few, a lot of, lots of, too many, most users,
                        most cases, work great, works great, work well, works well, look great, looks great,
                        run well, runs well, perform well, performs well, good, nice, modern, elegant, enough, ample, plenty, considerable, negligible,
                        noticeabl*, moderate, modest, relatively, unusual, abnormally, unreasonabl*,
                        suspicious, nearby, repeatedly, high value, low value, big, small, too much,
                        too high, too low, too far, too close, too old, serious,
                        too few, too large, too small, too short, poor, poorly, heavily, slightly,
                        is low, are low, is high, are high, runs low, running low, gets low, with low, with high,
                        with a low, with a high, very low, very high, low stock, high risk, low risk, high demand,
                        is near, are near, near the, near their, close to, far from, nearly full, almost full,
                        友好, 易用, 易于, 简单, 简洁, 直观, 美观, 流畅, 顺畅, 便捷, 方便, 高效, 稳定, 可靠, 灵活, 高性能,
                        高并发, 高可用, 良好, 较好, 较高, 较低, 较大, 适当, 合适, 合理, 足够, 大量, 海量, 少量, 若干,
                        大部分, 过多, 过大, 显著, 大幅, 较长, 较短, 较多, 较少, 较小, 较远, 较近, 过长, 过高, 过低,
                        大额, 小额, 附近, 多次, 一定数量, 一定金额, 明显, 严重, 适量, 恰当, 妥善, 充足,
                        偏高, 偏低, 偏大, 偏小, 偏多, 偏少, 过少, 过小, 过短, 过远, 过慢, 较慢, 较差, 太多, 太少, 太大,
                        太高, 太低, 太长, 太远, 很多, 很大, 很高, 很低, 高额, 高价值, 高风险, 接近]
      allow: [as soon as, fast path*, slow path*, frequently requested, as required by,
              how quickly, how fast, how large, frequently asked, acceptable use, least significant,
              most significant, significant digit*, significant figure*, large language, large text, large print,
              good standing, for good, sufficient funds, sufficient balance, quick start, most recent,
              most recently, least recently, recently used, how often, small business*,
              余额足够, 稳定版, 超过高, 超过长, 超过多, 超过大, 通过多, 严重程度, 严重级别, 严重等级, 最大额, 最小额, 长期有效,
              比较多个, 比较大小, 比较高低, 不能多次, 不可多次, 不得多次, 可多次, 可以多次, 通过短, 通过小, 通过远, 通过大,
              通过高, 连接近, 长期合同, 定期存款]
      yields_to: [unmeasurable-goal, untestable-acceptance, placeholder]
      # Whether a word is vague depends on its reader, so a rule alone never makes it more than minor.
      severity: minor
      problem: "{found} can be read in more than one way, and no test can settle which."
      suggestion: Replace {found} with a number, a limit or a named rule.
      problem_zh: "{found}含义模糊，不同的人会有不同的理解，也无法测试。"
      suggestion_zh: 把{found}换成具体的数值、上限或明确的规则。
    examples:
      fires:
        - "Search results must appear quickly."
      passes:
        - "Search must be fast: 95% of queries answer within 300 ms."

  - id: placeholder
    question: Is a value or decision left blank or put off, outside a list of open questions?
    severity: major
    rule:
      kind: placeholder
      terms: [tbd, tbc, tba, t.b.d, fixme, lorem ipsum,
              待补充, 待完善, 待填写, 待商定, 待定义, 后续补充, 稍后补充, 尚未确定, 暂未确定, 另行确定, 此处省略,
              待续, 待更新]
      allow: [待补充材料, 待补充资料]
    examples:
      fires:
        - "Uploads are limited to TBD megabytes."
      passes:
        - 'A match with no date shows "TBD".'

  - id: unsourced-figure
    question: >-
      Is a figure about the world (a market, a rate, a cost, a survey) stated as fact with no source, and
      not marked as an assumption? Targets and limits that the author sets need none.
    severity: major
    examples:
      fires:
        - "Studies show that 73% of shoppers abandon a slow cart."
      passes:
        - "In March, 41% of our carts were abandoned (checkout dashboard)."

  - id: missing-non-goals
    question: Does the text fail to say anywhere what is out of scope?
    severity: major
    scope: document
    rule:
      kind: required-section
      sections: [non-goals, non goal*, nongoal*, anti goal*, out of scope, not in scope, exclusions, excluded,
                 not included, not doing, won't do, won't have, not building, limitations, boundaries,
                 left out, leaving out, deferred, not covered, not in this, not now, are not, will not, does not,
                 非目标, 不做, 暂不, 范围外, 范围之外, 不包含, 不包括, 不涉及, 不在范围, 排除,
                 scope, 范围, 边界, 局限]
      terms: [non goal*, out of scope, not in scope, outside the scope, beyond the scope, out of the scope,
              not a goal, not part of this, we will not build, we are not building,
              非目标, 本期不, 本次不, 本版本不, 不在本期, 不在本次,
              不在范围, 范围之外,
              # A formal specification claims to be complete, so what it omits is out of scope.
              requirements specification, requirement specification, 需求规格]
      when: [goal*, objective*, requirement*, acceptance, launch, rollout, success, prd, feature*, rules,
             done when, 目标, 需求, 验收, 功能, 上线]
      # Only a plan that commits to an outcome is expected to say where it stops.
      when_sections: [goal*, objective*, aims, outcomes, acceptance, launch, rollout, success, prd, done when,
                      目标, 验收, 上线]
      # An author may draw the line in words that no list foresees.
      severity: minor
      yields_to: [placeholder]
      problem: The document never says what is out of scope.
      suggestion: Add a "Non-goals" section that lists what a reader might expect and will not get.
      problem_zh: 文档没有说明哪些内容不在范围内。
      suggestion_zh: 增加“非目标”一节，列出读者可能期待、但本次不做的内容。

  - id: missing-goals
    question: Does the text fail to say what the work is for?
    severity: minor
    scope: document
    rule_only: true
    rule:
      kind: required-section
      sections: [goal, goals, objective*, purpose, motivation, problem*, why, abstract, pitch, overview, summary,
                 background, success, aims, outcome*, metric*, measures, introduction, scope, vision,
                 目标, 目的, 背景, 概述, 指标, 引言, 前言, 简介, 介绍, 范围, 愿景]
      terms: [goal, goals, aim, aims, purpose, intended to, in order to, so that, 目的, 旨在, 为了]
      guess: true
      when: [requirement*, 需求]
      when_sections: [requirement*, prd, feature*, functional*, user stor*, 需求, 功能]
      min_words: 300
      yields_to: [placeholder]
      problem: The document lists requirements but never says what they are for.
      suggestion: Add a "Goals" section, with a target for each.
      problem_zh: 文档列出了需求，却没有说明目标。
      suggestion_zh: 增加“目标”一节，并为每个目标写明指标。

  - id: missing-acceptance
    question: Does the text fail to say how its requirements will be accepted?
    severity: minor
    scope: document
    rule_only: true
    rule:
      kind: required-section
      sections: [acceptance, done, test*, verification, validation, success criteria, 验收, 测试, 交付标准,
                 完成标准]
      terms: [acceptance, verified by, then, stimulus, postcondition*, post condition*, expected result*,
              requirements specification, 需求规格, 验收, 刺激, 后置条件, 预期结果]
      guess: true
      when: [requirements, 需求]
      # A formal specification's requirements are their own tests. A PRD's and a story's are not.
      when_sections: [prd, product requirement*, user stor*, 产品需求, 用户故事]
      min_words: 300
      yields_to: [placeholder]
      problem: The document never says how its requirements will be accepted.
      suggestion: Give each requirement a test with a starting point, an action and a result.
      problem_zh: 文档没有说明需求如何验收。
      suggestion_zh: 为每条需求写出前置条件、操作和预期结果。

  - id: empty-section
    question: Is there a heading with nothing under it?
    severity: minor
    rule_only: true
    rule:
      kind: empty-section
    examples:
      fires:
        - "## Rollout\n\n## Risks\nThe vendor may be late."
      passes:
        - "## Rollout\n### Pilot\nOne branch, for a month."

  - id: duplicate-id
    question: Do two statements share an id?
    severity: minor
    rule_only: true
    rule:
      kind: duplicate-id
      skip_sections: [acceptance, test*, traceability, 验收, 测试]
    examples:
      fires:
        - "- FR-1 Sign in.\n- FR-2 Sign out.\n- FR-2 Reset a password."

  - id: broken-reference
    question: Does the text point to an id, a section, a table or a file that does not exist?
    severity: minor
    rule_only: true
    rule:
      kind: broken-reference
    examples:
      fires:
        - "- FR-1 Sign in.\n- FR-2 Sign out after the time set in FR-7."

  - id: numbering-gap
    question: Does a numbered sequence skip or repeat a number?
    severity: minor
    rule_only: true
    rule:
      kind: numbering-gap
    examples:
      fires:
        - "- FR-1 Sign in.\n- FR-2 Sign out.\n- FR-4 Reset a password."
      passes:
        - "1. Sign in.\n1. Pay.\n1. Sign out."

  - id: count-mismatch
    question: Does a stated count disagree with the list that it introduces?
    severity: minor
    rule_only: true
    rule:
      kind: count-mismatch
    examples:
      fires:
        - "A claim has four states: open, paid and refused."
      passes:
        - "A claim has three states: open, paid and refused."

  - id: undefined-acronym
    question: Is an uncommon acronym relied on and never spelt out?
    severity: minor
    rule_only: true
    rule:
      kind: undefined-acronym
      skip_sections: [reference*, revision history, 参考]
    examples:
      fires:
        - "Each claim must be sent to the CRB."
      passes:
        - "Each claim must be sent to the claims review board (CRB)."

  - id: doubled-word
    question: Is a word typed twice?
    severity: minor
    rule_only: true
    rule:
      kind: doubled-word
    examples:
      fires:
        - "Send the the receipt."

  - id: unclosed-fence
    question: Is a code block opened and never closed?
    severity: major
    rule_only: true
    rule:
      kind: unclosed-fence
    examples:
      fires:
        - "```sh\nmake\n\nThen sign in."
      passes:
        - "```sh\nmake\n```\n\nThen sign in."
