# yaml-language-server: $schema=../../schemas/workflow.json
description: Write a status update. The writer and the reviewer work from the same page of rules.

nodes:
  notes: {type: input}
  write:
    type: agent
    instructions: You turn an engineer's incident notes into an update for the public status page.
    skills: [status-update.md]
    output_schema:
      type: object
      properties:
        title: {type: string}
        body: {type: string}
      required: [title, body]
      additionalProperties: false
  review:
    type: grader
    criteria: The update keeps every rule below. Quote the first rule that it breaks.
    skills: [status-update.md]
  update:
    type: output
    text: "**{{ value.title }}** {{ value.body }}"

edges:
  - notes -> write -> review
  - review.revise -> write.feedback
  - review.pass -> update
