model: overnight
nodes:
  topics: {type: input, text: "Tides\nWinds"}
  each: {type: map, max_tasks: 2}
  write: {type: agent, instructions: Forecast., max_tokens: 600}
  all: {type: join, as: list}
  out: {type: output}
edges: [topics -> each -> write -> all -> out]
