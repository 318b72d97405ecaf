# yaml-language-server: $schema=../../schemas/tests.json
- name: the second report holds nothing of the first lap
  inputs: {text: Tea or coffee for the office}
  replies:
    plan:
      - tasks: [{task: Tell the history of tea.}, {task: Tell the history of coffee.}, {task: List famous mugs.}]
      - when: Compare the costs.
        tasks: [{task: Give the cost of tea.}, {task: Give the cost of coffee.}]
    write:
      - {when: history of tea, text: Tea is old.}
      - {when: history of coffee, text: Coffee is younger.}
      - {when: famous mugs, text: There are none.}
      - {when: cost of tea, text: Five cents a cup.}
      - {when: cost of coffee, text: Twenty cents a cup.}
    review: [{verdict: revise, feedback: Compare the costs.}, {verdict: pass}]
  expect:
    status: succeeded
    decisions: {review: [revise, pass]}
    answer: |-
      # Tea or coffee for the office

      ### Give the cost of tea.

      Five cents a cup.

      ### Give the cost of coffee.

      Twenty cents a cup.
