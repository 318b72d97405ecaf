# yaml-language-server: $schema=../../schemas/workflow.json
description: Advise a customer from what is true of them now, when what they said earlier has changed.

inputs:
  customer: {type: string, minLength: 1, description: The customer's id. Each has a memory of their own.}
  text: {type: string, description: Their message.}

nodes:
  message: {type: input}
  known:
    type: memory
    scope: "{{ inputs.customer }}"
    recall: facts
    record: facts
    retention: 200
    max_input_tokens: 8000
    max_tokens: 1000
  advise:
    type: agent
    history: true
    instructions: |
      You advise the customers of an outdoor shop. Today is {{ run.date }}.
      The message may start with facts about the customer, each with when it became true. Use them, and ask again about
      any that is over a year old. Where the message differs from a fact, the message is right.
  reply: {type: output}

edges:
  - message -> known -> advise -> reply
