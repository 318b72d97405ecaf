# yaml-language-server: $schema=../../schemas/workflow.json
description: Look up an order by email address. No address leaves in the answer, and no card number reaches the model.

tools:
  find_order: {type: python, call: "orders.py:find_order"}

nodes:
  request: {type: input}
  screen:
    type: guard
    rules: {email: pass, credit_card: block}
    message: Please send that again without the card number. We never need it.
  look_up:
    type: agent
    tools: [find_order]
    max_turns: 3
    instructions: |
      You tell customers where their order is. Look it up by the email address in the message, and report what
      you find in one or two sentences. If the message has no address, ask for it. Never guess one.
  redact:
    type: guard
    rules: {email: redact, phone: redact}
  answer: {type: output}
  refused: {type: output}

edges:
  - request -> screen
  - screen.allowed -> look_up -> redact
  - screen.blocked -> refused
  - redact.allowed -> answer
