# yaml-language-server: $schema=../../schemas/workflow.json
description: Answer a question from the staff handbook, and name the page.

tools:
  handbook:
    type: knowledge
    path: handbook
    description: Brackenlight's staff handbook.

nodes:
  question: {type: input}
  look_up:
    type: agent
    tools: [handbook]
    max_turns: 6
    instructions: |
      You answer questions about working at Brackenlight, from its handbook alone.
      Look at the index first, then read the whole page that fits. Search only if no title fits.
      Answer in at most three sentences, and end with the page's file name in brackets.
      If the handbook does not say, reply "The handbook does not say."
  answer: {type: output}

edges:
  - question -> look_up -> answer
