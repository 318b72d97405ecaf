# yaml-language-server: $schema=../../schemas/tests.json
x-sources: &sources
  news:
    - {title: Counting moss by drone, url: https://papers.example.com/1, text: We count moss.}
    - {title: Cheaper retries for agents, url: https://papers.example.com/2, text: Retries cost 41% less.}
    - title: Judging agents by their logs
      url: https://papers.example.com/3
      text: >-
        Logs predict failures. We read 4,000 runs of coding agents, and find that a repeated tool call warns of most
        failures before half of the budget has been spent.
    - {title: An old paper on agents, url: https://papers.example.com/4, text: "Announce Type: replace-cross"}
x-scores:
  - &moss {when: moss, data: {score: 1, reason: Another field.}}
  - &retries {when: Retries, data: {score: 7, reason: It lowers cost.}}
  - &logs {when: Logs, data: {score: 9, reason: It measures reliability.}}

cases:
  - name: the best papers come first with their own links, and none is scored twice
    sources: *sources
    replies:
      score: [*moss, *retries, *logs]
      short: A repeated tool call warns of most failures.
    expect:
      status: succeeded
      answer:
        in_order:
          - "[Judging agents by their logs](https://papers.example.com/3)"
          - A repeated tool call warns of most failures.
          - It measures reliability.
          - "[Cheaper retries for agents](https://papers.example.com/2)"
          - Retries cost 41% less.
        not_contains: moss
    then:
      - sources: *sources
        expect: {status: empty, calls: []}

  - name: keywords spare the model, and the interests reach it
    inputs: {keywords: [agents], interests: Cheap agents., papers: 1}
    sources: *sources
    replies: {score: [*retries, *logs], short: Logs tell much.}
    expect:
      answer: {contains: Judging agents, not_contains: Cheaper retries}
      sent: {score: {contains: "these interests: Cheap agents."}}

  - name: with no paper good enough nothing is sent, and nothing is paid for again
    inputs: {least_score: 10}
    sources: *sources
    replies: {score: [*moss, *retries, *logs]}
    expect: {status: empty, outputs: {short: null}}
    then:
      - sources: *sources
        expect: {status: empty, calls: []}

  - name: a paper that could not be scored is tried again in the next run
    sources: *sources
    replies: {score: [*moss, *retries, {when: Logs, error: 400}]}
    expect: {status: degraded, warnings: [{node: score}]}
    then:
      - sources: *sources
        replies: {score: [*logs], short: Logs tell much.}
        expect:
          answer: {contains: Judging agents, not_contains: Cheaper retries}
