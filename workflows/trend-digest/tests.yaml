# yaml-language-server: $schema=../../schemas/tests.json
x-stories:
  - &bridge
    title: Council approves Riverton bridge repair
    url: https://gazette.example.com/bridge
    source: Gazette
    published: 2027-01-03T09:00:00Z
    text: >-
      The council voted on Sunday to repair the Riverton bridge. Work starts in May and will close one lane for ten
      weeks, during which buses take the ring road. The repair is expected to cost 4.2 million.
  - &reworded
    title: Riverton bridge repair approved by council
    url: https://herald.example.com/4471
    source: Herald
  - &linked {title: At last, url: "https://gazette.example.com/bridge?utm_source=links", source: Links, text: Comments}
  - &library
    title: Library extends its opening hours
    url: https://herald.example.com/4472
    source: Herald
    published: 2027-01-04T06:00:00Z
    text: It now closes at nine on weekdays.

cases:
  - name: one story from three sources comes first, once, and never again
    sources: {news: [*library, *linked, *bridge, *reworded]}
    replies: {short: The bridge will be repaired from May.}
    expect:
      status: succeeded
      outputs: {top: [{sources: [Gazette, Herald, Links], trend: new}, {sources: [Herald]}]}
      answer:
        in_order:
          - "# Trend digest, 2027-01-04"
          - "[Council approves Riverton bridge repair](https://gazette.example.com/bridge)"
          - The bridge will be repaired from May.
          - "[Herald](https://herald.example.com/4471)"
          - "[Library extends its opening hours](https://herald.example.com/4472)"
          - It now closes at nine on weekdays.
        not_contains: At last
    then:
      - sources: {news: [*library, *linked, *bridge, *reworded]}
        expect: {status: empty, calls: []}
      - sources:
          news: [{title: Council approves repair of Riverton bridge, url: https://post.example.com/9, source: Post}]
        expect: {status: empty, calls: []}

  - name: a story that missed the cut rises when more sources take it up
    inputs: {stories: 1}
    sources: {news: [*library, *bridge]}
    expect:
      answer: {contains: Library extends, not_contains: bridge}
    then:
      - sources:
          news:
            - *reworded
            - {title: Council approves repair of Riverton bridge, url: https://post.example.com/9, source: Post}
        expect:
          answer: {in_order: [Herald, Post, rising]}

  - name: a story that the model refuses is quoted, and is not told again
    sources: {news: [*library, *bridge]}
    replies: {short: {error: 400}}
    expect:
      status: degraded
      answer: {contains: The council voted on Sunday to repair the Riverton bridge.}
    then:
      - sources: {news: [*library, *bridge]}
        expect: {status: empty, calls: []}

  - name: keywords and muted words choose the stories
    inputs: {keywords: [bridge, library], muted: [council]}
    sources: {news: [*library, *bridge, {title: Tram delayed}]}
    expect:
      outputs: {top: [{title: Library extends its opening hours}]}

  - name: an outage is a failure, not a quiet day
    sources: {news: {error: the host could not be reached}}
    expect: {status: failed, error: {kind: source}, calls: []}
