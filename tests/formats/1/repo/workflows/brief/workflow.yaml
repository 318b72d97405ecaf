version: 1
description: New stories, each summarised.
inputs:
  top: {type: integer, default: 5}
nodes:
  news: {type: fetch, new_only: true, sources: [{feed: feed.xml, name: Town}]}
  best: {type: rank, top: "{{ inputs.top }}"}
  each: {type: map, max_tasks: 5}
  summarise: {type: agent, instructions: Summarise., skills: [style.md], max_tokens: 100}
  stories: {type: join}
  brief:
    type: output
    text: "{% for story in value %}{{ story | link }}: {{ story.result | plain }} ({{ story.trend }})\n{% endfor %}"
edges:
  - news -> best -> each -> summarise -> stories -> brief
