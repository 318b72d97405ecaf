# yaml-language-server: $schema=../../schemas/workflow.json
description: The stories that the most feeds carry, each told once, with its sources and a short summary.

inputs:
  title: {description: The heading., type: string, default: Trend digest}
  feeds:
    description: RSS, Atom or JSON Feed addresses. Feeds that overlap give the best trends.
    type: array
    items: {type: string}
    minItems: 1
    default:
      - https://news.ycombinator.com/rss
      - https://lobste.rs/rss
      - https://lwn.net/headlines/rss
      - https://feeds.arstechnica.com/arstechnica/index
      - https://www.theverge.com/rss/index.xml
      - https://feeds.bbci.co.uk/news/technology/rss.xml
  stories: {description: The most stories in a digest., type: integer, minimum: 1, maximum: 30, default: 8}
  keywords: {description: "If any are given, a story must hold one.", type: array, items: {type: string}, default: []}
  muted: {description: Words that rule a story out., type: array, items: {type: string}, default: []}
  since:
    description: The age of the oldest story. Make it longer than the gap that one failed run leaves.
    type: string
    default: 5d

nodes:
  news:
    type: fetch
    sources: [{feed: "{{ inputs.feeds }}"}]
    include: "{{ inputs.keywords }}"
    exclude: "{{ inputs.muted }}"
    since: "{{ inputs.since }}"
    limit: 200
    new_only: true
  top: {type: rank, top: "{{ inputs.stories }}", merge: meaning}
  short: {type: summarise, words: 40}
  digest: {type: brief, title: "{{ inputs.title }}, {{ run.date }}", sections: {short: Top stories}}
  out: {type: output}

edges:
  - news -> top -> short -> digest -> out
