# yaml-language-server: $schema=../../schemas/workflow.json
description: New stories from the feeds and the team's notes, each with a short summary that is checked against its text.

inputs:
  feeds:
    description: RSS, Atom or JSON Feed addresses.
    type: array
    items: {type: string}
    default: [https://lwn.net/headlines/rss]

nodes:
  news: {type: fetch, new_only: true, sources: [{feed: "{{ inputs.feeds }}"}]}
  top: {type: rank, top: 5}
  stories: {type: summarise, words: 40}
  notes: {type: fetch, limit: 3, sources: [{name: notes, files: notes/*.md}]}
  reminders: {type: summarise, words: 40}
  brief: {type: brief, title: "Brief, {{ run.date }}", sections: {stories: News, reminders: Notes}}
  out: {type: output}

edges:
  - news -> top -> stories -> brief -> out
  - notes -> reminders -> brief
