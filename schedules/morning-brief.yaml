# yaml-language-server: $schema=../schemas/schedule.json
description: The team's brief, every weekday morning.
workflow: morning-brief
cron: "0 7 * * mon-fri"
# inputs:
#   feeds: [https://example.com/feed.xml]
budget: {run: 0.25, month: 5.00} # USD. The embedded model spends none of it.
deliver:
  - file: briefs/{{ run.date }}-{{ run.id }}.md
