# yaml-language-server: $schema=../../schemas/tests.json
- name: each override changes one node of one copy
  inputs: {text: A full disk stopped checkout for an hour. Logs now rotate daily.}
  replies:
    engineers/summarise: Logs filled the disk.
    engineers/headline: Logs now rotate daily.
    customers/summarise: Checkout stopped for an hour.
    customers/headline: You can order again.
  expect:
    answer: {in_order: [For engineers, Logs now rotate daily., For customers, You can order again.]}
    sent:
      engineers/summarise: {contains: for engineers, not_contains: will not see the original}
      engineers/headline: {contains: at most 15 words, not_contains: no jargon}
      customers/summarise: {contains: will not see the original, not_contains: for engineers}
      customers/headline: {contains: no jargon, not_contains: at most 15 words}
