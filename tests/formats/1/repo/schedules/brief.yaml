version: 1
workflow: brief
cron: "0 7 1 1 *"
catch_up: 0s
inputs: {top: 4}
budget: {run: 0.5, month: 5}
deliver:
  - file: briefs/{{ run.date }}.md
  - {webhook: "${HOOK_URL}", name: team}
