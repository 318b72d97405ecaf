# yaml-language-server: $schema=../../schemas/workflow.json
description: A cheap model scores up to 200 new papers against your interests, and a better one summarises the best five.

inputs:
  title: {description: The heading., type: string, default: Paper digest}
  interests:
    description: What you want to read, in a sentence or two. Each paper is scored against this.
    type: string
    default: Making language-model agents reliable and cheap in production, and measuring whether they are.
  feeds:
    description: Feeds whose items hold an abstract.
    type: array
    items: {type: string}
    minItems: 1
    default: [https://rss.arxiv.org/rss/cs.CL]
  keywords:
    description: If any are given, only papers that hold one are scored. This filter costs nothing.
    type: array
    items: {type: string}
    default: []
  papers: {description: The most papers in a digest., type: integer, minimum: 1, maximum: 20, default: 5}
  least_score: {description: The lowest score worth reading., type: integer, minimum: 1, maximum: 10, default: 5}

nodes:
  news:
    type: fetch
    sources: [{feed: "{{ inputs.feeds }}"}]
    include: "{{ inputs.keywords }}"
    exclude: "Announce Type: replace" # how arXiv marks a new version of an old paper
    limit: 1000 # well over `max_tasks`, which warns when it leaves papers out
    new_only: true
  each: {type: map, max_tasks: 200}
  score:
    type: agent
    model: anthropic:claude-haiku-4-5
    max_input_tokens: 1500
    max_tokens: 200
    on_error: skip # one refused abstract must not cost the digest
    instructions: |
      You choose papers for a reader with these interests: {{ inputs.interests }}

      Score the paper by its abstract alone.
      1-2: another field. 3-4: a neighbouring topic. 5-6: on the topic, with a small or unclear result.
      7-8: on the topic, with a result that the reader could use. 9-10: likely to change how the reader works.
      Give the reason in at most 20 words.
    prompt: "{{ dict(value, url=none, text=value.text | truncate(2000)) }}"
    output_schema:
      type: object
      properties:
        reason: {type: string}
        score: {type: integer, minimum: 1, maximum: 10}
      required: [reason, score]
  scored: {type: join}
  best:
    type: rank
    by: item.result.score
    where: item.result.score >= inputs.least_score
    top: "{{ inputs.papers }}"
  short:
    type: summarise
    model: anthropic:claude-sonnet-4-5
    words: 80
    max_tokens: 400
    instructions: Give the problem, what the authors did, and what they found.
  digest: {type: brief, title: "{{ inputs.title }}, {{ run.date }}", sections: {short: The best papers}}
  out: {type: output}

edges:
  - news -> each -> score -> scored -> best -> short -> digest -> out
