# yaml-language-server: $schema=../../schemas/workflow.json
description: Answer a customer, or hand the question to a person if the model fails.

nodes:
  question: {type: input}
  answer:
    type: agent
    on_error: route
    max_tokens: 200
    instructions: You answer for a bicycle shop that is open from 9 to 18, Monday to Saturday. Reply in one sentence.
  reply: {type: output}
  handover:
    type: output
    text: |
      Please answer this by hand: {{ nodes.question | plain }}

      The step {{ value.node }} failed ({{ value.kind }}): {{ value.message | plain }}

edges:
  - question -> answer -> reply
  - answer.error -> handover
