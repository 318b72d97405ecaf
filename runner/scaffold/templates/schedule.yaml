# yaml-language-server: $schema=../schemas/schedule.json
workflow: brief
cron: "0 7 * * mon-fri"
# inputs:
#   feeds: [https://example.com/feed.xml]
budget: {run: 0.15, month: 3.00} # USD. The embedded model spends none of it.
deliver:
  - file: briefs/{{ run.date }}-{{ run.id }}.md # under .cronograph/out/
