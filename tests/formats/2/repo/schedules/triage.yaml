workflow: triage
on:
  webhook: {secret: "${HOOK_KEY}"}
max_runs: {day: 20}
inputs: {text: "{{ event.title }}"}
