# yaml-language-server: $schema=../../schemas/tests.json
- name: calls, tokens and outputs from two levels down are in the record
  inputs: {text: "After a month of repairs, the harbour line reopens on 9 March."}
  replies:
    entry/shorten/summarise:
      when: After a month of repairs
      text: The repaired line reopens on 9 March.
      usage: {input_tokens: 90, output_tokens: 12}
    entry/shorten/headline:
      text: The line reopens on 9 March.
      usage: {input_tokens: 40, output_tokens: 8}
  expect:
    answer: {in_order: ["# Bulletin", "2027-01-04: The line reopens on 9 March."]}
    calls: [{node: entry/shorten/summarise}, {node: entry/shorten/headline}]
    input_tokens: 130
    output_tokens: 20
    outputs: {entry/shorten/summarise: The repaired line reopens on 9 March.}
