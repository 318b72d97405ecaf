# yaml-language-server: $schema=../schemas/schedule.json
description: A digest for each team, on its own working days.
workflow: trend-digest
enabled: false
cron: "0 8 * * mon-fri"
timezone: Europe/Oslo
except: [{holidays: NO}]
inputs: {stories: 5, since: last_run} # the digest after a holiday covers it
retries: {count: 2, delay: 10m}
budget: {run: 0.25, month: 5.00} # USD, for each team
deliver:
  - file: teams/{{ run.schedule }}/{{ run.date }}-{{ run.id }}.md
for_each:
  platform:
    labels: {team: platform}
    inputs: {title: Platform digest, keywords: [Kubernetes, Linux, outage, observability]}
    # deliver: [{notify: "${SLACK_PLATFORM}"}]
  security:
    labels: {team: security}
    inputs: {title: Security digest, keywords: [vulnerability, CVE, breach, ransomware]}
  data:
    labels: {team: data}
    inputs: {title: Data digest, keywords: [PostgreSQL, SQLite, warehouse, database]}
    timezone: America/Chicago
    except: [{holidays: US}]
