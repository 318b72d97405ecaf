# yaml-language-server: $schema=../../schemas/workflow.json
description: Answer from a manual, and from the web when the manual fails. A typed answer decides what the customer gets.

tools:
  manual: {type: knowledge, path: manual, description: The manual of the Brackenlight Tarn water filter.}
  search: {type: web_search}
  fetch: {type: web_fetch}

nodes:
  question: {type: input}
  rewrite:
    type: agent
    instructions: |
      Turn a customer's question about a water filter into a few search words that a manual would use.
      Given feedback, try other words than last time. Reply with the search words only.
  retrieve:
    type: agent
    tools: [manual]
    max_turns: 4
    instructions: |
      Search the manual once for these words, and read the best match. Quote the sentences that bear on them word for
      word, after the name of their file. If nothing matches, say "Nothing found."
  relevant:
    type: grader
    max_attempts: 2
    criteria: The passages hold enough to answer the question. If not, say what is missing and suggest search words.
    prompt: |
      Question: {{ inputs.text }}

      Passages:
      {{ value }}
  web:
    type: agent
    tools: [search, fetch]
    max_turns: 5
    instructions: |
      The manual of a camping water filter does not answer this question. Search the web, and fetch the one or two
      most authoritative results. Quote the sentences that bear on it word for word, after the URL of their page.
      If no page answers it, say "Nothing found."
    prompt: "{{ inputs.text }}"
  evidence: {type: join}
  generate:
    type: agent
    instructions: |
      Answer the customer in at most three sentences, from the passages alone. `source` is the one file name or URL
      that you relied on most, copied exactly. `support` is "full" if the passages state the answer, "partial" if they
      cover only some of the question or are about another product, and "none" if they do not answer it.
    prompt: |
      Passages:
      {{ value }}

      Question: {{ inputs.text }}
    output_schema:
      type: object
      properties:
        answer: {type: string}
        source: {type: string}
        support: {enum: [full, partial, none]}
      required: [answer, source, support]
  decide:
    type: switch
    cases:
      unsupported: value.support == 'none' or not value.source or value.source not in nodes.evidence
      partial: value.support == 'partial'
  answer: {type: output, text: "{{ value.answer }} (Source: {{ value.source }})"}
  hedged: {type: output, text: "This may not be the whole answer. {{ value.answer }} (Source: {{ value.source }})"}
  no_answer: {type: output, text: No source that we found answers this. Please ask our support desk.}

edges:
  - question -> rewrite -> retrieve -> relevant
  - relevant.revise -> rewrite.feedback
  - relevant.pass -> evidence
  - relevant.exhausted -> web -> evidence
  - evidence -> generate -> decide
  - decide.unsupported -> no_answer
  - decide.partial -> hedged
  - decide.else -> answer
