# yaml-language-server: $schema=../schemas/schedule.json
description: A first note on each alert that the monitoring system posts to /hooks/incident.
workflow: incident-triage
enabled: false
on:
  webhook: {secret: "${INCIDENT_HOOK_KEY}"}
max_runs: {day: 20}
inputs:
  title: "{{ event.alert.title }}"
  details: "{{ event.alert.details | default('') }}"
  severity: "{{ event.alert.severity | default('warning') }}"
retries: {count: 2, delay: 30s}
budget: {run: 0.05, month: 5.00} # USD. The embedded model spends none of it.
deliver:
  - file: incidents/{{ run.date }}-{{ run.id }}.md
  # - {notify: "${SLACK_ON_CALL}"}
