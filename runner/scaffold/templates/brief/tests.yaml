# yaml-language-server: $schema=../../schemas/tests.json
# `cronograph test` runs these with no model and no network: `sources` and `replies` stand in for them.
x-sources: &sources
  news:
    - title: Ferry times change
      url: https://news.example.com/ferry
      text: >-
        From May the first ferry leaves at six, twenty minutes earlier than now, so that passengers can catch the
        first train. Fares stay the same, and so does the evening ferry.
  notes: [{title: Release, text: We ship on Thursday.}] # too short to summarise, so it is quoted

cases:
  - name: a story is told once, with the link that its feed gave
    sources: *sources
    replies: {stories: The first ferry will leave at six.}
    expect:
      status: succeeded
      answer:
        in_order:
          - "[Ferry times change](https://news.example.com/ferry)"
          - The first ferry will leave at six.
          - We ship on Thursday.
    then:
      - sources: *sources
        expect:
          status: succeeded
          answer: {not_contains: Ferry}

  - name: with the feed down the notes still come, with a warning
    sources: {<<: *sources, news: {error: the host could not be reached}}
    expect:
      status: degraded
      answer: {contains: We ship on Thursday.}
      warnings: {contains: {node: news}}
