nodes:
  news: {type: fetch, new_only: true, since: last_run, sources: [{feed: feed.xml, name: Town}]}
  today: {type: fetch, sources: [{calendar: team.ics, name: Team}]}
  sales:
    type: fetch
    sources:
      - {sql: shop.sql, name: Sales, query: "select item, sold from sales where sold >= :least", params: {least: 2}}
  best: {type: rank, top: 5, merge: words}
  short:
    type: summarise
    description: Each story in short.
    instructions: Mind the ferries.
    words: 20
    check: facts
    max_items: 5
    model: default
    temperature: 0
    reasoning: "off"
    max_tokens: 200
    max_input_tokens: 1000
    timeout: 10m
    retries: {count: 1, delay: 1s}
    on_error: fail
  brief:
    type: brief
    description: The page.
    title: Town brief
    sections: {today: Today, sales: Sales, short: News}
    timeout: 10m
    retries: {count: 1, delay: 1s}
    on_error: fail
  out: {type: output}
edges:
  - today -> brief
  - sales -> brief
  - news -> best -> short -> brief -> out
