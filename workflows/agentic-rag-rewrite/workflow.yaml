# yaml-language-server: $schema=../../schemas/workflow.json
description: Answer from a product manual. When the passages found are no use, ask a better question and search again.

tools:
  manual:
    type: knowledge
    path: manual
    description: The manual of the Brackenlight Ember lantern.

nodes:
  question: {type: input}
  rewrite:
    type: agent
    instructions: |
      Turn a customer's question about a lantern into one search question, in the words that a manual would use.
      Given feedback, try other words than last time. Reply with the search question only.
  retrieve:
    type: agent
    tools: [manual]
    max_turns: 4
    instructions: |
      Search the manual once for this question, and read the best match. Quote the sentences that bear on it word for
      word, with the name of their file. Do not answer the question. If nothing matches, say "Nothing found."
  relevant:
    type: grader
    max_attempts: 3
    criteria: The passages hold enough to answer the question. If not, say what is missing and suggest search words.
    prompt: |
      Question: {{ inputs.text }}

      Passages:
      {{ value }}
  respond:
    type: agent
    instructions: Answer in at most three sentences, from the passages alone, and name the file that you relied on.
    prompt: |
      Passages:
      {{ value }}

      Question: {{ inputs.text }}
  answer: {type: output}
  not_found: {type: output, text: The manual does not seem to cover this.}

edges:
  - question -> rewrite -> retrieve -> relevant
  - relevant.revise -> rewrite.feedback
  - relevant.pass -> respond -> answer
  - relevant.exhausted -> not_found
