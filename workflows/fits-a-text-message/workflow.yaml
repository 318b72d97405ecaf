# yaml-language-server: $schema=../../schemas/workflow.json
description: Shorten a notice until it fits one text message, with no model as the judge.

nodes:
  notice: {type: input}
  write:
    type: agent
    max_tokens: 100
    instructions: Rewrite the notice as one short text message. Keep every time and place.
  fits:
    type: switch
    max_attempts: 3
    cases:
      too_long: value | length > 160
  message: {type: output}
  unsent: {type: output, text: "No draft fitted 160 characters. The last one was: {{ value }}", deliver: false}

edges:
  - notice -> write -> fits
  - fits.too_long -> write.feedback
  - fits.else -> message
  - fits.exhausted -> unsent
