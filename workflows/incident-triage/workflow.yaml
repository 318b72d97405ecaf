# yaml-language-server: $schema=../../schemas/workflow.json
description: Turn a monitoring alert into a first note for whoever is on call, with the runbook's next step.

inputs:
  title: {type: string, minLength: 1, maxLength: 300, description: What the alert says.}
  details: {type: string, maxLength: 8000, default: "", description: Its measurements or log lines.}
  severity: {enum: [info, warning, critical], default: warning, description: "One of info, warning and critical."}

nodes:
  alert: {type: input, text: "{{ inputs.title }}\n\n{{ inputs.details }}"}
  urgency:
    type: switch
    cases:
      minor: inputs.severity == "info"
  advise:
    type: agent
    skills: [runbook.md]
    max_tokens: 200
    instructions: |
      You help whoever is on call. In two sentences, say what seems to be wrong and what the runbook says to do first.
      Use only the alert and the runbook.
  note:
    type: output
    text: |
      # {{ inputs.title | plain }} ({{ inputs.severity }})

      {{ value | plain }}
  logged: {type: output, text: "{{ inputs.title | plain }}", deliver: false}

edges:
  - alert -> urgency
  - urgency.minor -> logged
  - urgency.else -> advise -> note
