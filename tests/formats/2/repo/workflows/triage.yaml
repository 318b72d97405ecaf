nodes:
  alert: {type: input}
  steps: {type: agent, instructions: List the steps., max_tokens: 100}
  each:
    type: map
    concurrency: 1
    max_tasks: 2
    body:
      nodes:
        step: {type: input}
        ticket: {type: http, url: "${DESK_URL}/tickets", json: {step: "{{ value }}"}}
        write: {type: agent, instructions: Write it up., max_tokens: 100, retries: 0}
        result: {type: output}
      edges: [step -> ticket -> write -> result]
  out: {type: output}
edges: [alert -> steps -> each -> out]
