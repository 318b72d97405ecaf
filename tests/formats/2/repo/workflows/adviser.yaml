nodes:
  message: {type: input}
  near: {type: memory, segment: said, recall: similar, limit: 1}
  known:
    type: memory
    segment: facts
    recall: facts
    record: facts
    model: default
    temperature: 0
    reasoning: "off"
    max_tokens: 500
    max_input_tokens: 8000
  both: {type: join}
  advise: {type: agent, instructions: Advise., max_tokens: 100}
  out: {type: output}
edges:
  - message -> near -> both
  - message -> known -> both
  - both -> advise -> out
