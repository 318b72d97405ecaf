# yaml-language-server: $schema=../../schemas/workflow.json
description: Draft a release note and revise it until it passes review.

nodes:
  change: {type: input}
  draft:
    type: agent
    instructions: |
      Write a release note of two sentences about this change, for people who use the product.
      The first says what went wrong for them, and the second what happens now.
  review:
    type: grader
    checks: {max_words: 60}
    criteria: It names the defect, then the fix. It claims nothing beyond the change, and has no marketing words.
    max_attempts: 3
  note: {type: output}

edges:
  - change -> draft -> review
  - review.pass -> note
  - review.revise -> draft.feedback
