# yaml-language-server: $schema=../../schemas/workflow.json
description: Summarise a text, then boil the summary down to one line.

nodes:
  text: {type: input}
  summarise:
    type: agent
    instructions: |
      Summarise the text in at most four sentences, for a reader who will not see the original.
      Keep its names, dates and figures exactly, and add nothing that it does not say.
  headline:
    type: agent
    instructions: |
      State the most important fact of this summary in one sentence of at most 15 words.
      Reply with that sentence only.
  line: {type: output}

edges:
  - text -> summarise -> headline -> line
