version: 1
timezone: Europe/Oslo
models:
  default: {model: "openai:small", price: {input: 1, output: 2}}
policy:
  budget: {run: 5, month: 100}
  models: ["openai:*"]
alert:
  - file: alerts/{{ run.id }}.md
retention: 36500d
