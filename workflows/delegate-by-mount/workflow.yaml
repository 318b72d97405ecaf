# yaml-language-server: $schema=../../schemas/workflow.json
description: Send a question to the shop's database or to web research. Each is a whole workflow, mounted as one step.

nodes:
  question: {type: input}
  route:
    type: router
    fallback: shop
    branches:
      shop: About our own products, customers, orders or sales.
      world: About anything outside the company, such as news, competitors, materials or regulations.
  database: {type: workflow, uses: sql-qa}
  web:
    type: workflow
    uses: web-research-digest
    overrides:
      research: {model: "anthropic:claude-haiku-4-5"}
  result: {type: join}
  answer: {type: output}

edges:
  - question -> route
  - route.shop -> database -> result
  - route.world -> web -> result
  - result -> answer
