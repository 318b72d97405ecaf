# yaml-language-server: $schema=../../schemas/tests.json
- name: two transcripts become one digest, which another provider writes
  inputs: &topic {text: tidal power}
  tools:
    search:
      - &results "URL: https://youtu.be/tidal000001\nURL: https://youtu.be/tidal000002"
    transcript:
      - &first {when: tidal000001, result: Our blades now last nine years.}
      - {when: tidal000002, result: Blades outlive their cables.}
  replies:
    find:
      - &search {tool: search, args: {query: "site:youtube.com tidal power 2027"}}
      - "https://youtu.be/tidal000001\nhttps://youtu.be/tidal000002"
    watch:
      - &read {when: tidal000001, tool: transcript, args: {video: "https://youtu.be/tidal000001"}}
      - &note {when: nine years, text: "Video: [Blades](https://youtu.be/tidal000001). They last nine years."}
      - {when: tidal000002, tool: transcript, args: {video: "https://youtu.be/tidal000002"}}
      - {when: outlive, text: "Video: [Cables](https://youtu.be/tidal000002). Cables fail first."}
    synthesise: &digest Blades last longer ([Blades](https://youtu.be/tidal000001)).
  expect:
    status: succeeded
    answer: *digest
    sent: {synthesise: [{in_order: [nine years, Cables fail first]}]}
    calls:
      - &finding {node: find, model: "openai:gpt-5-mini"}
      - *finding
      - &watching {node: watch, model: "openai:gpt-5-mini"}
      - *watching
      - *watching
      - *watching
      - {node: synthesise, model: "anthropic:claude-haiku-4-5"}

- name: with search down it stops after three small calls
  inputs: *topic
  tools:
    search: [&down {error: "The search failed. duckduckgo: HTTP 503."}, *down, *down]
  replies:
    find: [*search, *search, *search]
  expect:
    status: failed
    error: {node: find, kind: tool, message: {contains: HTTP 503}}
    calls: [*finding, *finding, *finding]

- name: an invented video is not read, and an invented link is not sent
  inputs: *topic
  tools: {search: [*results], transcript: [*first]}
  replies:
    find: [*search, "https://youtu.be/invented001", "https://youtu.be/tidal000001"]
    watch: [*read, *note]
    synthesise: ["See [this](https://youtu.be/invented002).", *digest]
  expect:
    answer: *digest
    decisions: {real: [revise, pass], links: [revise, pass]}

- name: with no video nothing more is spent
  inputs: *topic
  tools: {search: [No results. Try other words.]}
  replies:
    find: [*search, "None: The search gave no results."]
  expect:
    answer: No video was found. The search gave no results.
    calls: [*finding, *finding]

- name: with no transcript no digest is made up
  inputs: *topic
  tools: {search: [*results], transcript: [{error: The video has no captions.}]}
  replies:
    find: [*search, "https://youtu.be/tidal000001"]
    watch: [*read, {when: no captions, text: "Unread: it has no captions."}]
  expect:
    output: no_transcript
    answer: {contains: it has no captions}
    outputs: {synthesise: null}
