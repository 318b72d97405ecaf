# yaml-language-server: $schema=../../schemas/tests.json
- name: an unreachable host is an error that the model reads, and a link to it is sent back
  inputs: &topic {text: What is new in tidal power?}
  tools:
    search:
      - &results |
        Title: Skerry Sound array opens
        URL: https://example.com/skerry
    fetch:
      - &page {when: skerry, result: "URL: https://example.com/skerry\nThe array gives 14 MW."}
      - {when: costs, error: "The page could not be read: the host could not be reached."}
  replies:
    research:
      - &search {tool: search, args: {query: tidal power January 2027}}
      - &fetch {when: example.com/skerry, tool: fetch, args: {url: "https://example.com/skerry"}}
      - {when: 14 MW, tool: fetch, args: {url: "https://example.org/costs"}}
      - when: the host could not be reached
        text: It gives 14 MW ([Skerry](https://example.com/skerry)). Costs fell ([Costs](https://example.org/costs)).
      - when: "remove or replace them: https://example.org/costs"
        text: &digest It gives 14 MW ([Skerry](https://example.com/skerry)).
    review: {verdict: pass}
  expect:
    status: succeeded
    answer: *digest
    decisions: {review: [revise, pass]}
    tool_calls: [{failed: false}, {failed: false}, {failed: true}]
    sent: {review: {length: 1}}

- name: the reviewer sends a vague digest back
  inputs: *topic
  tools: {search: [*results], fetch: [*page]}
  replies:
    research:
      - *search
      - *fetch
      - Much is happening ([Skerry](https://example.com/skerry)).
      - {when: Give the figure., text: *digest}
    review: [{verdict: revise, feedback: Give the figure.}, {verdict: pass}]
  expect:
    answer: *digest
    decisions: {review: [revise, pass]}

- name: an invented link never ships
  inputs: *topic
  replies:
    research: [&invented "It is cheap ([Report](https://example.com/report)).", *invented, *invented]
  expect:
    status: failed
    answer: null
    error: {node: review, kind: exhausted}
