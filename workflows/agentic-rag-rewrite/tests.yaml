# yaml-language-server: $schema=../../schemas/tests.json
- name: the second lap asks a better question
  inputs: {text: It just blinks orange and stays dark.}
  replies:
    rewrite:
      - Why orange blinking?
      - {when: Try amber pulses, text: "What do amber pulses mean?"}
    retrieve:
      - {when: orange blinking, tool: manual_search, args: {query: orange blinking}}
      - {when: orange blinking, text: Nothing found.}
      - {when: amber pulses mean, tool: manual_search, args: {query: amber pulses}}
      - {tool: manual_read, args: {path: indicator.md}}
      - {when: seven seconds, text: "indicator.md: To release it, hold the dial down for seven seconds."}
    relevant: [{verdict: revise, feedback: Try amber pulses.}, {verdict: pass}]
    respond: {when: seven seconds, text: Hold the dial down for seven seconds (indicator.md).}
  expect:
    status: succeeded
    answer: Hold the dial down for seven seconds (indicator.md).
    decisions: {relevant: [revise, pass]}
    outputs: {rewrite: "What do amber pulses mean?"}
    tool_calls:
      - {tool: manual_search, failed: false, result: {not_contains: indicator.md}}
      - {tool: manual_search, failed: false, result: {contains: indicator.md}}
      - {tool: manual_read, failed: false, result: {contains: travel lock}}

- name: after three useless searches it says so, and makes up no answer
  inputs: {text: "Does it float?"}
  replies:
    rewrite: ["Does it float?", "Is it buoyant?", "Is it waterproof?"]
    retrieve: [Nothing found., Nothing found., Nothing found.]
    relevant: [&no {verdict: revise, feedback: Nothing about water.}, *no, *no]
  expect:
    output: not_found
    decisions: {relevant: [revise, revise, exhausted]}
    outputs: {respond: null}
