nodes:
  message: {type: input}
  recall: {type: memory, segment: facts, retention: 3}
  assistant: {type: agent, instructions: Keep notes., history: true, max_tokens: 100}
  reply: {type: output}
edges:
  - message -> recall -> assistant -> reply
