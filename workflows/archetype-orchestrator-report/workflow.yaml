# yaml-language-server: $schema=../../schemas/workflow.json
description: Assess a proposal. A lead gives each part to an analyst or to a critic.

nodes:
  proposal: {type: input}
  lead:
    type: supervisor
    max_tasks: 5
    fallback: analyst
    instructions: |
      Plan a short assessment of the proposal: what it would change, what it would take, and what could go wrong.
      Copy into each task the facts and figures that it needs.
  critic:
    type: agent
    description: Finds risks, weak assumptions and cheaper alternatives.
    instructions: |
      Name the two or three likeliest ways for this to fail. For each, give an early warning sign and a remedy.
      Use at most 120 words, and no heading.
  analyst:
    type: agent
    description: Explains effects, costs and benefits.
    instructions: |
      Explain the effects, costs and benefits in at most 120 words, with no heading.
      Use the figures that you are given. Where one is missing, say which, and do not guess it.
  sections: {type: join, title: Assessment}
  report: {type: output}

edges:
  - proposal -> lead
  - lead -> critic -> sections
  - lead -> analyst -> sections
  - sections -> report
