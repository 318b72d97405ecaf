# yaml-language-server: $schema=../../schemas/tests.json
# `cronograph test` runs these with no model and no network: `sources` and `replies` stand in for them.
x-sources: &sources
  news: [{title: Ferry times change, url: "https://news.example.com/ferry", text: From May the first ferry leaves at six.}]
  notes: [{title: Release, text: We ship on Thursday if the last two checks pass.}]
x-replies: &replies
  summarise_story: The first ferry will leave at six.
  summarise_note: We ship on Thursday.

cases:
  - name: a story is told once, with the link that its feed gave
    sources: *sources
    replies: *replies
    expect:
      status: succeeded
      answer:
        in_order:
          - "[Ferry times change](https://news.example.com/ferry)"
          - The first ferry will leave at six.
          - We ship on Thursday.
    then:
      - sources: *sources
        replies: {summarise_note: We ship on Thursday.}
        expect:
          status: succeeded
          answer: {not_contains: Ferry}

  - name: with the feed down the notes still come, with a warning
    sources: {<<: *sources, news: {error: the host could not be reached}}
    replies: {summarise_note: We ship on Thursday.}
    expect:
      status: degraded
      answer: {contains: We ship on Thursday.}
      warnings: {contains: {node: news}}
