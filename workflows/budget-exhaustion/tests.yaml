# yaml-language-server: $schema=../../schemas/tests.json
- name: the last draft ships as degraded, and is never recorded as a pass
  inputs: {text: A camping lantern}
  replies:
    draft: [Light for the trail., Light for every trail that you walk., Carry the dawn.]
  expect:
    status: degraded
    answer: Carry the dawn.
    decisions: {review: [revise, revise, exhausted]}
    warnings: [{node: review, message: {contains: No candidate passed in 3 attempts.}}]
    calls: [{node: draft}, {node: draft}, {node: draft}]
