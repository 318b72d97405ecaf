# yaml-language-server: $schema=../schemas/schedule.json
description: New papers on language-model agents.
workflow: paper-digest
enabled: false
cron: "0 8 * * mon-fri" # an arXiv feed holds one day's papers, so read it on each weekday
timezone: UTC
inputs:
  title: Agent papers
  feeds: [https://rss.arxiv.org/rss/cs.CL, https://rss.arxiv.org/rss/cs.SE]
  keywords: [agent, agents, agentic, tool use, evaluation]
retries: {count: 2, delay: 30m}
budget: {run: 1.25, month: 25.00} # USD
deliver:
  - file: papers/agents-{{ run.date }}-{{ run.id }}.md
