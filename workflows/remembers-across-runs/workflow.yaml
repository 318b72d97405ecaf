# yaml-language-server: $schema=../../schemas/workflow.json
description: An assistant that knows the last three things it was told, on any thread.

nodes:
  message: {type: input}
  recall: {type: memory, segment: facts, retention: 3}
  assistant:
    type: agent
    instructions: |
      You keep a team's notes. The message may start with what you were told earlier.
      If the new part states a fact, confirm it in a few words. If it asks, answer from the earlier notes alone,
      and trust the newer of two that disagree. If they do not say, reply "I have no note of that."
  reply: {type: output}

edges:
  - message -> recall -> assistant -> reply
