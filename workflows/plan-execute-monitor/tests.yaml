# yaml-language-server: $schema=../../schemas/tests.json
- name: each step has its own attempts, and a retry sees the feedback
  inputs: &goal {text: "What would 12 seats cost a month, by https://example.com/prices?"}
  tools:
    fetch: ["URL: https://example.com/prices\nA seat is 7 euros a month."]
  replies:
    plan: &plan {steps: [Read the price of a seat., Work out the total.]}
    execute:
      - I will look it up.
      - {when: Fetch the page., tool: fetch, args: {url: "https://example.com/prices"}}
      - {when: 7 euros, text: "A seat is 7 euros (https://example.com/prices)."}
      - {when: Do step 2, text: 74 euros.}
      - {when: Multiply again., text: 84 euros.}
    monitor:
      - {verdict: revise, feedback: Fetch the page.}
      - {verdict: pass}
      - {verdict: revise, feedback: Multiply again.}
      - {verdict: pass}
  expect:
    status: succeeded
    answer: {in_order: [Read the price, A seat is 7 euros, Work out the total, 84 euros], not_contains: 74 euros}
    decisions: {monitor: [revise, pass, revise, pass]}
    steps: [{status: done}, {status: done}]
    calls:
      contains: {node: monitor, model: "anthropic:claude-haiku-4-5"}

- name: a step that spends its attempts aborts the plan
  inputs: *goal
  tools:
    fetch: [&down {error: "The page could not be read: HTTP 503."}, *down]
  replies:
    plan: *plan
    execute:
      - &fetch {tool: fetch, args: {url: "https://example.com/prices"}}
      - The page gave HTTP 503.
      - *fetch
      - It gave HTTP 503 again.
    monitor: [&no {verdict: revise, feedback: There is no price. Try again.}, *no]
  expect:
    status: failed
    error: {node: monitor, kind: exhausted}
    steps: [{status: failed}, {status: pending}]

- name: a long result is cut for the next step, and whole in the report
  inputs: *goal
  replies:
    plan: *plan
    execute:
      - |
        A seat is 7 euros.
        Add-on 1 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 2 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 3 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 4 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 5 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 6 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 7 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 8 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 9 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 10 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 11 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 12 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 13 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 14 is priced apart from the seats, is billed once a year, and is not needed for this total.
        Add-on 15 is priced apart from the seats, is billed once a year, and is not needed for this total.
        That is the last of the small print.
      - 84 euros.
    monitor: [{verdict: pass}, {verdict: pass}]
  expect:
    answer: {contains: the last of the small print}
    sent:
      execute:
        - {contains: Do step 1}
        - {contains: [Do step 2, A seat is 7 euros.], not_contains: the last of the small print}
