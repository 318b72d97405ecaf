"""Sends each run to an OpenTelemetry collector as one trace. It imports the SDK only if an endpoint is set.

Spans follow OpenTelemetry's conventions for generative AI. Each has `cronograph.run.id`, and the commit as
`vcs.ref.head.revision`. A failure has the status `ERROR` and an `error.type`.

| Span | What it holds |
|---|---|
| `invoke_workflow NAME` | The run's status, trigger, tokens and cost, under `cronograph.run`. |
| `node NAME` | The node's type, and the port that it left by. |
| `chat MODEL` | One model call, with `gen_ai.usage.*` and `cronograph.call.cost_usd`. |
| `execute_tool NAME` | One tool call. |
| `deliver TARGET` | One attempt at a delivery. |

A run stays one trace after an approval, a batch or a crash, if each process has the `OTEL_` variables. The run's own
span is sent when it ends, and a retry is another such span under the first. Tests and skipped slots are not traced.

Prompts, replies, tool arguments, tool results and error messages are left out unless you ask for them. Even then,
secrets and text that a guard could block are replaced, and each text is cut at 32,000 characters.

If the collector is down, a command prints one warning, and the daemon logs `tracing.failed` at most once an hour. A
command waits at most 1.5 seconds for a slow collector as it exits.
"""
