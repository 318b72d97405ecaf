# yaml-language-server: $schema=../../schemas/workflow.json
description: Send a question to the one specialist who should answer it.

nodes:
  question: {type: input}
  route:
    type: router
    fallback: general
    branches:
      code: Writing, reading or debugging programs, queries and shell commands.
      maths: Anything whose answer is a calculation or a proof.
      general: Any other question.
  programmer:
    type: agent
    instructions: Give the smallest code that works, in a code block. Then name the mistake that is easiest to make with it.
  mathematician:
    type: agent
    instructions: Work in numbered steps and keep the units. Check the result, then give it alone on the last line.
  generalist:
    type: agent
    instructions: Answer in at most three plain sentences. If you are not sure, say what you are not sure of.
  code_answer: {type: output}
  maths_answer: {type: output}
  general_answer: {type: output}

edges:
  - question -> route
  - route.code -> programmer -> code_answer
  - route.maths -> mathematician -> maths_answer
  - route.general -> generalist -> general_answer
