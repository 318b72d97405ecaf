# yaml-language-server: $schema=../../schemas/tests.json
- name: for and against are two whole tasks, and their sections keep the tasks' order
  inputs: {text: Arguments for and against a four-day week}
  replies:
    split:
      tasks:
        - {task: Give the arguments for a four-day week.}
        - {task: Give the arguments against a four-day week.}
    write:
      - {when: arguments against, text: Fridays go uncovered.}
      - {when: arguments for, text: Rested people stay longer.}
  expect:
    decisions: {split: [write, write]}
    answer: |-
      # Arguments for and against a four-day week

      ### Give the arguments for a four-day week.

      Rested people stay longer.

      ### Give the arguments against a four-day week.

      Fridays go uncovered.
    sent:
      split: {contains: a whole sentence that names its subject}
      write: {length: 2, not_contains: for and against}
