# yaml-language-server: $schema=../../schemas/tests.json
- name: an address passes in and is redacted out
  inputs: {text: "Where is the order of stores@fellmoss.example?"}
  replies:
    look_up:
      - {when: stores@fellmoss.example, tool: find_order, args: {email: stores@fellmoss.example}}
      - {when: BL-2041, text: BL-2041 for stores@fellmoss.example arrives on Thursday.}
  expect:
    answer: BL-2041 for [REDACTED_EMAIL] arrives on Thursday.
    tool_calls: [{tool: find_order, failed: false}]

- name: a card number is blocked with no model call, and is not stored
  inputs: {text: "I paid with 4111 1111 1111 1111. Where is my order?"}
  expect:
    output: refused
    answer: Please send that again without the card number. We never need it.
    calls: []
    inputs: {text: {not_contains: "4111"}}
    outputs: {request: {not_contains: "4111"}}
