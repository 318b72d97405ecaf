# yaml-language-server: $schema=../../schemas/workflow.json
description: The top new stories, the latest commits, a page of the handbook, and the week's runs.

inputs:
  feeds:
    description: RSS, Atom or JSON Feed addresses.
    type: array
    items: {type: string}
    default: [https://lwn.net/headlines/rss, https://github.blog/changelog/feed/, https://feeds.bbci.co.uk/news/technology/rss.xml]
  per_feed: {description: The most stories read from each feed., type: integer, minimum: 1, default: 10}

nodes:
  news: {type: fetch, new_only: true, limit: "{{ inputs.per_feed }}", sources: [{feed: "{{ inputs.feeds }}"}]}
  top: {type: rank, top: 6, merge: meaning}
  stories: {type: summarise, words: 50}
  commits: {type: fetch, limit: 5, sources: [{name: commits, git: ../..}]}
  handbook: {type: fetch, new_only: true, limit: 1, sources: [{name: Handbook, files: handbook/*.md}]}
  reminder: {type: summarise, words: 50}
  runs: {type: fetch, since: 7d, limit: 5, sources: [{runs: {}}]}
  brief:
    type: brief
    title: Morning brief, {{ run.date }}
    sections: {stories: News, commits: Latest commits, reminder: From the handbook, runs: Latest runs}
  out: {type: output}

edges:
  - news -> top -> stories -> brief -> out
  - handbook -> reminder -> brief
  - commits -> brief
  - runs -> brief
