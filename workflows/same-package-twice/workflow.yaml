# yaml-language-server: $schema=../../schemas/workflow.json
description: Sum up one text for two audiences, by mounting chained-summarizer twice with different overrides.

nodes:
  text: {type: input}
  engineers:
    type: workflow
    description: For engineers
    uses: chained-summarizer
    overrides:
      summarise:
        instructions: Summarise the text in four sentences for engineers. Keep its causes, components and versions.
  customers:
    type: workflow
    description: For customers
    uses: chained-summarizer
    overrides:
      headline:
        instructions: Say in one sentence, with no jargon, what this means for a customer.
  both: {type: join}
  lines: {type: output}

edges:
  - text -> engineers -> both
  - text -> customers -> both
  - both -> lines
