description: Tested offline, with every stand-in.
tools:
  list: {type: workflows}
nodes:
  news: {type: fetch, sources: [{opml: "https://example.com/feeds.opml", name: Reading}]}
  today: {type: fetch, sources: [{calendar: "${TEAM_ICS}"}]}
  best: {type: rank}
  notes: {type: memory}
  draft: {type: agent, tools: [list], max_tokens: 100, on_error: route, retries: {count: 2, delay: 1s}}
  long: {type: switch, cases: {enough: "attempt > 1 or 'Bridge' in value"}, max_attempts: 2}
  judge: {type: grader, checks: {python: "checks.py:is_calm", faithful: true}, max_attempts: 1}
  post:
    type: http
    description: Files it.
    url: "${DESK_URL}/notes"
    method: PUT
    headers: {Authorization: "Bearer ${DESK_KEY}"}
    json: {text: "{{ value }}"}
    timeout: 1m
    retries: {count: 1, delay: 1s}
    on_error: skip
  out: {type: output}
  short: {type: output, text: Too short.}
  held: {type: output, text: Held back.}
  sorry: {type: output, text: No draft.}
  agenda: {type: output}
edges:
  - today -> agenda
  - news -> best -> notes -> draft -> long
  - draft.error -> sorry
  - long.else -> draft.feedback
  - long.exhausted -> short
  - long.enough -> judge
  - judge.revise -> held
  - judge.pass -> post -> out
