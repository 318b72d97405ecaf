tools:
  stock: {type: workflows, approval: false, expires: 1d}
  till: {type: till, approval: true, expires: 36500d}
nodes:
  request: {type: input}
  clerk: {type: agent, instructions: Serve the customer., tools: [stock, till], max_turns: 3, max_tokens: 100}
  out: {type: output}
edges: [request -> clerk -> out]
