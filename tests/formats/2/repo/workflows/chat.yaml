inputs:
  text: {type: string, default: Hello.}
  tone: {type: string, default: plain}
nodes:
  message: {type: input}
  assistant: {type: agent, instructions: "Chat in a {{ inputs.tone }} tone.", history: true, max_tokens: 100}
  out: {type: output}
edges: [message -> assistant -> out]
