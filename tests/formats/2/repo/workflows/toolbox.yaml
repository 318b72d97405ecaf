description: Linted and priced, but never run, as it needs services and models.
model: thinker
tools:
  handbook: {type: knowledge, path: digest, approval: true, expires: 1d}
  shop: {type: sql, database: digest/shop.sql, approval: true, expires: 1d}
  search: {type: web_search, approval: true, expires: 1d}
  page: {type: web_fetch, approval: true, expires: 1d}
  video: {type: youtube_transcript, approval: true, expires: 1d}
  calm: {type: python, call: "desk/checks.py:is_calm", approval: true, expires: 1d}
  tracker: {type: mcp, url: "${TRACKER_URL}", approval: true, expires: 1d}
nodes:
  news: {type: fetch, sources: [{feed: digest/feed.xml}]}
  best: {type: rank, merge: meaning, about: Ferries and bridges.}
  local: {type: summarise, check: entailment, max_items: 2}
  hosted: {type: summarise, check: {entailment: spare}, max_items: 2}
  route: {type: router, branches: {plan: It takes steps., split: It has parts.}, reasoning: low, max_tokens: 8000}
  plan: {type: planner, max_steps: 2, max_replans: 1, reasoning: medium, max_tokens: 8000}
  step: {type: agent, tools: [handbook, shop, search, page, video, calm, tracker], max_turns: 2, reasoning: "off"}
  lead: {type: supervisor, max_tasks: 2, reasoning: high, max_tokens: 8000}
  worker: {type: agent, description: Does a part.}
  parts: {type: join}
  first: {type: grader, criteria: Clear., checks: {faithful: {entailment: spare}}, reasoning: "off"}
  second: {type: grader, checks: {faithful: entailment}}
  third: {type: grader, checks: {faithful: facts}}
  fourth: {type: grader, checks: {faithful: false, max_words: 100}}
  get: {type: http, url: "${DESK_URL}/notes", method: GET}
  post: {type: http, url: "${DESK_URL}/notes", method: POST}
  patch: {type: http, url: "${DESK_URL}/notes/1", method: PATCH}
  delete: {type: http, url: "${DESK_URL}/notes/1", method: DELETE}
  ask: {type: approval}
  all: {type: join}
  out: {type: output}
edges:
  - news -> best -> local -> hosted -> route
  - route.plan -> plan
  - plan.step -> step -> plan.next
  - plan.done -> all
  - route.split -> lead -> worker -> parts -> first
  - first.pass -> second
  - second.pass -> third
  - third.pass -> fourth
  - fourth.pass -> ask
  - first.revise -> all
  - second.revise -> all
  - third.revise -> all
  - fourth.revise -> all
  - ask.rejected -> all
  - ask.approved -> get -> post -> patch -> delete -> all
  - all -> out
