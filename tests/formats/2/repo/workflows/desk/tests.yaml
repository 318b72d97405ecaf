cases:
  - name: a draft is filed, and then the model fails
    date: 2027-01-04
    timezone: UTC
    now: 2027-01-04T08:00:00Z
    schedule: desk
    sources: &sources
      news:
        feeds:
          Town:
            - {id: a, title: Bridge reopens, url: "https://example.com/a", source: Town, published: 2027-01-03, text: Soon., full_text: Soon.}
            - {title: Fair opens}
            - {title: Tram is late}
            - {title: Harbour is dredged}
          Coast: {error: the host could not be reached}
      today: [{title: Stand-up, start: "09:15", end: "09:30", location: Hall, full_text: Be there.}]
    stories: {best: {Bridge reopens: rising, Fair opens: told, Tram is late: steady, Harbour is dredged: fading}}
    recalled: {notes: "- It was shut."}
    replies:
      draft:
        - {error: timeout}
        - {calls: [{tool: list, args: {}}], usage: {input_tokens: 10, output_tokens: 9, reasoning_tokens: 4}}
        - {text: Half a, stop: cut}
        - Bridge reopens
    http:
      post: [{when: nothing like it, error: Refused.}, {when: Bridge, result: {id: 41}}]
    expect:
      status: degraded
      outputs: {out: {id: 41}}
      reasoning_tokens: 4
      labels: {}
      actions: []
      path: {contains: [long.else, long.enough, judge.pass]}
      sent: {draft: {contains: It was shut., not_contains: Fair opens}}
    then:
      - sources: *sources
        replies: {draft: [{error: unreachable}, {text: "No", stop: filtered}]}
        expect: {status: degraded, answer: No draft.}
