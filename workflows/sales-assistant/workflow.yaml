# yaml-language-server: $schema=../../schemas/workflow.json
description: Advise a customer from the catalogue, remembering what that customer has said before.

inputs:
  customer: {type: string, minLength: 1, description: The customer's id. Each has a memory of their own.}
  text: {type: string, description: Their message.}

tools:
  catalogue: {type: python, call: "catalogue.py:search"}

nodes:
  message: {type: input}
  recall:
    type: memory
    segment: conversations
    scope: "{{ inputs.customer }}"
    recall: relevant
    limit: 3
    record: turn
    retention: 100
  advise:
    type: agent
    tools: [catalogue]
    history: true
    max_turns: 4
    instructions: |
      You advise Brackenlight's customers. Today is {{ run.date }}.
      The message may start with earlier conversations, each with its time. Use the needs and budget that they state,
      and ask again about any that is over a year old. Prices and stock change, so take them from the catalogue only.
      Recommend one product, with its price and one reason. If none fits, say so.
  reply: {type: output}

edges:
  - message -> recall -> advise -> reply
