# yaml-language-server: $schema=../../schemas/tests.json
- name: both prompts hold the rules, after the role and context and before the output contract
  inputs: {text: "db-7 full since 09:10 UTC, checkout down, browsing fine"}
  replies:
    write:
      - data: {title: Checkout is down, body: db-7 is full.}
      - {when: Name no server., data: {title: Checkout is down, body: It began at 09:10 UTC. Browsing works.}}
    review: [{verdict: revise, feedback: Name no server.}, {verdict: pass}]
  expect:
    answer: "**Checkout is down** It began at 09:10 UTC. Browsing works."
    sent:
      write:
        - in_order: [You turn an engineer's, Rules for a status update, Reply with JSON only, "user: db-7"]
        - contains: Rules for a status update
      review:
        - in_order: [You review a candidate, "Criteria: The update", Rules for a status update, Reply with JSON only]
          pattern: 'Reply with JSON only.*\n\nuser: '
        - contains: Rules for a status update
