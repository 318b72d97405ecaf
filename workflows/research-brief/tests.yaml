# yaml-language-server: $schema=../../schemas/tests.json
- name: each section comes from its own tool, and all follow one skill
  inputs: {text: "Should we buy a help desk service?"}
  tools:
    search: ["URL: https://example.com/desks"]
    fetch: ["URL: https://example.com/desks\nA desk costs 9,100 euros a year."]
  replies:
    lead:
      tasks:
        - {task: "What does a help desk cost?", worker: web}
        - {task: "What rules apply to buying a help desk?", worker: policy}
        - {task: "Which workflows already help with support?", worker: automation}
    web:
      - {tool: search, args: {query: help desk prices}}
      - {tool: fetch, args: {url: "https://example.com/desks"}}
      - {when: "9,100 euros", text: "About 9,100 euros a year ([Desks](https://example.com/desks))."}
    policy:
      - {tool: handbook_index}
      - {when: suppliers.md, tool: handbook_read, args: {path: suppliers.md}}
      - {when: "7,400 euros", text: "Over 7,400 euros it needs three quotes (suppliers.md)."}
    automation:
      - {tool: workflows}
      - {when: "- research-brief: Brief a team", text: Only research-brief comes close.}
  expect:
    status: succeeded
    decisions: {lead: [web, policy, automation], links: [pass]}
    answer: {in_order: ["# Research brief, 2027-01-04", "9,100 euros", "7,400 euros", research-brief comes close]}
    tool_calls:
      contains:
        - {node: web, tool: fetch, failed: false}
        - {node: policy, tool: handbook_read, failed: false}
        - {node: automation, tool: workflows, failed: false}
    sent:
      web: {contains: &skill Answer the task in the first sentence., not_contains: "7,400"}
      policy: {contains: *skill, not_contains: "9,100"}
      automation: {contains: *skill, not_contains: ["7,400", "9,100"]}

- name: a brief with an invented link is planned again
  inputs: {text: "What does a help desk cost?"}
  replies:
    lead:
      - &plan {tasks: [{task: "What does a help desk cost?", worker: web}]}
      - {<<: *plan, when: example.com/invented}
    web: ["It is free ([Prices](https://example.com/invented)).", "Not confirmed: the price."]
  expect:
    decisions: {links: [revise, pass]}
    answer: {contains: Not confirmed, not_contains: invented}
