# yaml-language-server: $schema=../../schemas/workflow.json
description: A review that no draft can pass. It shows how a loop ends when its attempts are spent.

nodes:
  product: {type: input}
  draft:
    type: agent
    instructions: Write one slogan for the product. Reply with the slogan only.
  review:
    type: grader
    # At most five words, and at least six.
    checks: {max_words: 5, must_match: '(\S+\s+){5}\S'}
    max_attempts: 3
    on_exhausted: ship # `fail` would give no answer at all
  slogan: {type: output}

edges:
  - product -> draft -> review
  - review.pass -> slogan
  - review.revise -> draft.feedback
