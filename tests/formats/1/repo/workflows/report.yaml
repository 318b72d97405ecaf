nodes:
  topic: {type: input, text: Tides.}
  research: {type: agent, instructions: Research., max_tokens: 100}
  write: {type: agent, instructions: Write., max_tokens: 100, retries: 0}
  done: {type: output}
edges:
  - topic -> research -> write -> done
