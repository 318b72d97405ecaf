# yaml-language-server: $schema=../../schemas/tests.json
- name: both stages stay in the outputs
  inputs:
    text: After a month of bridge repairs, and two delays, the harbour line reopens on 9 March.
  replies:
    summarise: The harbour line reopens on 9 March. Its bridge took a month to repair.
    headline: The harbour line reopens on 9 March.
  expect:
    status: succeeded
    answer: The harbour line reopens on 9 March.
    outputs:
      summarise: The harbour line reopens on 9 March. Its bridge took a month to repair.
      headline: The harbour line reopens on 9 March.
    sent:
      headline: {contains: Its bridge took a month, not_contains: two delays}

- name: a busy provider is asked again
  inputs: {text: The harbour line reopens on 9 March.}
  replies:
    summarise: [{error: 503}, {error: 429}, It reopens on 9 March.]
    headline: Open on 9 March.
  expect: {status: succeeded, answer: Open on 9 March.}
