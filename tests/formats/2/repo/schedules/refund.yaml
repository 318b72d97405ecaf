workflow: refund
on:
  webhook: {secret: "${HOOK_KEY}"}
max_runs: {day: 5}
inputs: {text: "Refund order {{ event.order }}."}
