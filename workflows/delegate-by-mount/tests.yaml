# yaml-language-server: $schema=../../schemas/tests.json
- name: a question about orders goes to the database
  inputs: {text: "How many orders were cancelled?"}
  replies:
    route: {branch: shop}
    database/analyst:
      - {when: were cancelled, tool: shop_query, args: {sql: SELECT count(*) FROM orders WHERE status = 'cancelled'}}
      - Two were cancelled.
  expect:
    answer: Two were cancelled.
    outputs: {database/analyst: Two were cancelled., web: null}
    tool_calls: [{node: database/analyst, result: {pattern: '\b2\b'}}]

- name: the child's cost, outputs and decisions are in the parent's record
  inputs: {text: "What is new in lantern batteries?"}
  tools:
    fetch: ["URL: https://example.com/cells\nThe new cells work at minus 30 degrees."]
  replies:
    route: {branch: world}
    web/research:
      - {when: lantern batteries, tool: fetch, args: {url: "https://example.com/cells"}}
      - text: &digest New cells work at minus 30 degrees ([Cells](https://example.com/cells)).
        usage: {input_tokens: 1000, output_tokens: 500}
    web/review: {verdict: pass}
  expect:
    answer: *digest
    outputs: {web/research: *digest, database: null}
    decisions: {route: [world], web/review: [pass]}
    calls: [{node: route}, {node: web/research}, {node: web/research, cost_usd: 0.0035}, {node: web/review}]
    cost_usd: 0.0035
