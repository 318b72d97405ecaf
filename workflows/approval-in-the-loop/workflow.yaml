# yaml-language-server: $schema=../../schemas/workflow.json
description: Draft an announcement, and redraft it until a person approves.

nodes:
  facts: {type: input}
  draft:
    type: agent
    instructions: |
      Write an announcement to customers in at most 80 words: what changes, when, and what they need to do.
      Use only the facts given. Where one is missing, leave a gap in [square brackets].
  sign_off:
    type: approval
    message: Publish this announcement?
    max_rounds: 3
    expires: 3d
  announcement: {type: output}

edges:
  - facts -> draft -> sign_off
  - sign_off.rejected -> draft.feedback
  - sign_off.approved -> announcement
