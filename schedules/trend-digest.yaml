# yaml-language-server: $schema=../schemas/schedule.json
description: What the technology feeds agree on, every weekday morning.
workflow: trend-digest
enabled: false
cron: "30 7 * * mon-fri"
retries: {count: 2, delay: 10m}
budget: {run: 0.25, month: 5.00} # USD. The embedded model spends none of it.
deliver:
  - file: trends/{{ run.date }}-{{ run.id }}.md
  # - {notify: "${MAIL_URL}", title: "Trends, {{ run.date }}"}
