nodes:
  change: {type: input, text: "{{ {'change': inputs.text} }}"}
  write:
    type: langgraph
    description: A hand-written graph.
    graph: note.py:graph
    model: default
    max_calls: 2
    max_tokens: 100
    max_input_tokens: 1000
    timeout: 10m
    retries: {count: 1, delay: 1s}
    on_error: fail
  out: {type: output, text: "{{ value.draft }}"}
edges: [change -> write -> out]
