# yaml-language-server: $schema=../../schemas/tests.json
- name: the model answers
  inputs: {text: "Are you open on Sunday?"}
  replies:
    answer: No, we are open from Monday to Saturday.
  expect:
    status: succeeded
    output: reply

- name: a refused call hands the question over, and the run says so
  inputs: {text: "Are you open on Sunday?"}
  replies:
    answer: {error: 400}
  expect:
    status: degraded
    output: handover
    answer: {in_order: [Are you open on Sunday, The step answer failed (model)]}
    warnings: [{node: answer}]
