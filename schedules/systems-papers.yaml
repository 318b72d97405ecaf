# yaml-language-server: $schema=../schemas/schedule.json
description: New papers on databases and distributed systems.
workflow: paper-digest
enabled: false
cron: "15 8 * * mon-fri" # an arXiv feed holds one day's papers, so read it on each weekday
timezone: UTC
inputs:
  title: Systems papers
  interests: Storage engines, transactions and fault tolerance, with measurements from real systems.
  feeds: [https://rss.arxiv.org/rss/cs.DB, https://rss.arxiv.org/rss/cs.DC]
  keywords: [storage, transaction, transactions, consensus, replication, query, scheduling]
retries: {count: 2, delay: 30m}
budget: {run: 1.25, month: 25.00} # USD
deliver:
  - file: papers/systems-{{ run.date }}-{{ run.id }}.md
