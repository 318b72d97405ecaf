# yaml-language-server: $schema=../../schemas/tests.json
x-story: &story
  title: Harbour line reopens
  url: https://news.example.com/harbour
  source: Example News
  published: 2027-01-03T18:00:00Z
  text: >-
    The harbour line reopens on 9 March, the transport office said on Sunday. Its bridge was closed for a month while
    crews replaced the bearings, and buses ran in place of trains.
x-sources: &sources
  news: [*story]
  commits: [{title: Retry the export after a time-out, short_sha: 1a2b3c4, published: 2027-01-03}]
x-replies: &replies
  changes: The team is making exports reliable.
  reminder: Keep to the handbook.

cases:
  - name: titles, links and amounts come from the sources, and a story is told once
    sources:
      <<: *sources
      runs:
        - {title: "brief succeeded, $0.02", schedule: brief, status: succeeded, cost_usd: 0.02, tokens: 1500}
    replies: {<<: *replies, summarise: The line reopens on 9 March.}
    expect:
      status: succeeded
      answer:
        in_order:
          - "# Morning brief, 2027-01-04"
          - "[Harbour line reopens](https://news.example.com/harbour)"
          - The line reopens on 9 March.
          - The team is making exports reliable.
          - Retry the export after a time-out
          - From the handbook
          - 1 succeeded, 1,500 tokens, $0.02
      sent:
        summarise: {contains: replaced the bearings, not_contains: news.example.com}
    then:
      - sources: *sources
        replies: *replies
        expect:
          status: succeeded
          answer: {contains: Nothing new since the last brief., not_contains: Harbour line}
          outputs: {summarise: null}

  - name: with no network the rest of the brief still comes, with a warning
    sources: {<<: *sources, news: {error: the host could not be reached}}
    replies: *replies
    expect:
      status: degraded
      answer: {in_order: [No feed could be read., Latest commits, From the handbook]}
      warnings: {contains: {node: news}}

  - name: a story that the model refuses is left for tomorrow
    sources: *sources
    replies: {<<: *replies, summarise: {error: 400}}
    expect:
      status: degraded
      answer: {contains: No story could be summarised.}
    then:
      - sources: *sources
        replies: {<<: *replies, summarise: The line reopens on 9 March.}
        expect:
          answer: {contains: Harbour line reopens}
