version: 1
timezone: Europe/Oslo
plugins: [team-kinds]
dependencies: ["pyyaml>=6", "langgraph; python_version >= '3'"]
keep_messages: true
retention: 36500d
tokens:
  viewer: {role: read, token: "${VIEWER_TOKEN}"}
  editor: {role: approve, token: "${EDITOR_TOKEN}"}
  operator: {role: operate, token: "${OPERATOR_TOKEN}"}
models:
  default:
    model: openai:small
    price: {input: 1, output: 2}
    fallback: [spare]
    rate: {requests: 1000, tokens: 10000000}
    options: {seed: 7}
  spare: {model: "openai:spare", price: {input: 1, output: 2}}
  thinker: {model: "anthropic:claude-haiku-4-5", reasoning: "off", price: {input: 1, output: 5}}
  overnight:
    model: anthropic:claude-haiku-4-5
    price: {input: 1, output: 5}
    base_url: "${BATCH_URL}"
    api_key: "${BATCH_KEY}"
    batch: true
policy:
  trust: warning
alert:
  - file: alerts/{{ run.id }}.md
environments:
  production: {}
  staging:
    models:
      thinker:
        model: anthropic:claude-haiku-4-5
        base_url: "${BATCH_URL}"
        api_key: "${BATCH_KEY}"
        price: {input: 1, output: 5}
        batch: false
        fallback: [spare]
        options: {metadata: {user_id: staging}}
        rate: {requests: 10, tokens: 100000}
        reasoning: "off"
    policy:
      budget: {run: 50, day: 5000, month: 100000}
      hosts: ["*"]
      models: ["*"]
      trust: error
    alert:
      - {file: staging/alert.md, name: disk, title: Staging, output: out, when: [succeeded, degraded, empty]}
      - {webhook: "${STAGING_URL}", headers: {X-Team: town}, secret: "${STAGING_KEY}"}
      - {notify: "${STAGING_CHAT}"}
