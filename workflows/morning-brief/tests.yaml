# yaml-language-server: $schema=../../schemas/tests.json
x-story: &story
  title: Harbour line reopens
  url: https://news.example.com/harbour
  source: Example News
  text: >-
    The harbour line reopens on 9 March, the transport office said on Sunday. Its bridge was closed for a month while
    crews replaced the bearings, and buses ran in place of trains.
x-sources: &sources
  news: [*story]
  commits: [{title: Retry the export after a time-out, short_sha: 1a2b3c4}]
  handbook: [{title: On call, text: Answer a page within 10 minutes.}]

cases:
  - name: titles and links come from the sources, and a story is told once
    sources:
      <<: *sources
      runs: [{title: "brief succeeded, $0.02"}]
    replies: {stories: The line reopens on 9 March.}
    expect:
      status: succeeded
      answer:
        in_order:
          - "# Morning brief, 2027-01-04"
          - "[Harbour line reopens](https://news.example.com/harbour)"
          - The line reopens on 9 March.
          - Retry the export after a time-out
          - Answer a page within 10 minutes.
          - brief succeeded
    then:
      - sources: *sources
        expect:
          calls: []
          answer: {contains: Latest commits, not_contains: Harbour line}

  - name: a date that the model invents twice is not delivered
    sources: *sources
    replies: {stories: [The line reopens on 19 March., It reopens on 12 March.]}
    expect:
      outputs: {stories: [{checked: quoted}]}
      answer: {contains: The harbour line reopens on 9 March, not_contains: 12 March}

  - name: with no network the rest of the brief still comes, with a warning
    sources: {<<: *sources, news: {error: the host could not be reached}}
    expect:
      status: degraded
      answer: {in_order: [Latest commits, From the handbook, the host could not be reached]}
