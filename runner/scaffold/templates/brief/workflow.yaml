# yaml-language-server: $schema=../../schemas/workflow.json
description: New stories from the feeds and the team's notes, each in one sentence.

inputs:
  feeds:
    description: RSS, Atom or JSON Feed addresses.
    type: array
    items: {type: string}
    default: [https://lwn.net/headlines/rss]

x-summarise: &summarise
  type: agent
  on_error: skip # a text that the model refuses is left out, with a warning
  instructions: You shorten texts. Keep the text's own words, and add nothing.
  prompt: |
    {{ (value.text or value.title) | truncate(600) }}

    Shorten this to its main sentence.
  max_input_tokens: 1000
  max_tokens: 1000 # a sentence needs 50, but a reasoning model thinks first

nodes:
  news:
    type: fetch
    sources: [{feed: "{{ inputs.feeds }}"}]
    limit: 3 # from each feed
    new_only: true
  each_story: {type: map, max_tasks: 9}
  summarise_story: *summarise
  stories: {type: join, description: News}

  notes:
    type: fetch
    sources: [{name: notes, files: notes/*.md}]
    limit: 3
  each_note: {type: map, max_tasks: 3}
  summarise_note: *summarise
  reminders: {type: join, description: Notes}

  gather: {type: join, title: "Brief, {{ run.date }}"}
  brief: {type: output}

edges:
  - news -> each_story -> summarise_story -> stories -> gather
  - notes -> each_note -> summarise_note -> reminders -> gather
  - gather -> brief
