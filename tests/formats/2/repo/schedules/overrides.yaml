description: Every field in each place that may replace the file's.
workflow: chat
cron: "0 9 1 6 *"
enabled: false
environments:
  staging: &staging
    description: In staging.
    workflow: chat
    cron: "0 10 1 6 *"
    timezone: UTC
    enabled: false
    on: {after: triage, webhook: {secret: "${STAGING_KEY}"}}
    max_runs: {day: 1}
    except: [{holidays: DE-BY}, {calendar: closed.ics}]
    inputs: {text: Hello.}
    labels: {stage: trial}
    overlap: queue
    catch_up: 0s
    jitter: 1m
    retries: {count: 1, delay: 1m}
    timeout: 1h
    deliver_by: 3h
    budget: {run: 1, day: 5, month: 100}
    feedback: false
    alert_after_empty: 1d
    deliver: &targets
      - {file: staging/chat.md, name: disk, title: Chat, output: out, when: [succeeded, degraded, empty]}
      - {webhook: "${STAGING_URL}", headers: {X-Team: town}, secret: "${STAGING_KEY}"}
      - {notify: "${STAGING_CHAT}"}
    alert: *targets
  production: {every: 365d, overlap: cancel}
for_each:
  plain: {every: 365d, overlap: skip}
  whole:
    <<: *staging
    deliver: &own
      - {file: chat.md, name: disk, title: Chat, output: out, when: succeeded}
      - {webhook: "${TEAM_URL}", headers: {X-Team: town}, secret: "${HOOK_KEY}"}
      - {notify: "${TEAM_CHAT}"}
    alert: *own
    environments:
      staging: *staging
      production: {every: 365d}
