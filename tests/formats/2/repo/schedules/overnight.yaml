workflow: overnight
on:
  webhook: {secret: "${HOOK_KEY}"}
max_runs: {day: 1}
deliver_by: 36500d
