# yaml-language-server: $schema=../../schemas/tests.json
- name: a long draft is shortened
  inputs: {text: Exports now run in the background.}
  replies:
    write:
      - {when: release note, text: &long "We are very pleased to tell you that your exports now run in the background."}
      - {when: at most 12 words, text: Exports now run in the background.}
  expect:
    answer: Exports now run in the background.
    calls: [{node: write, model: "openai:gpt-4o-mini"}, {node: write}]

- name: a loop that does not end is stopped before its fourth call
  inputs: {text: Exports now run in the background.}
  replies:
    write: [*long, *long, *long]
  expect:
    status: failed
    error: {node: write, kind: exhausted}
