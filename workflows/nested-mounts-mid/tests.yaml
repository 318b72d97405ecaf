# yaml-language-server: $schema=../../schemas/tests.json
- name: the mounted workflow's answer is dated
  date: 2027-03-01
  inputs: {text: "After a month of repairs, the harbour line reopens on 9 March."}
  replies:
    shorten/summarise: {when: After a month of repairs, text: The repaired line reopens on 9 March.}
    shorten/headline: The line reopens on 9 March.
  expect:
    answer: "2027-03-01: The line reopens on 9 March."
