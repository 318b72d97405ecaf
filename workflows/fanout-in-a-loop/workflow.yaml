# yaml-language-server: $schema=../../schemas/workflow.json
description: Write a report in parallel sections. If the whole does not pass review, plan it again.

nodes:
  request: {type: input}
  plan:
    type: supervisor
    max_tasks: 4
    instructions: |
      Make one task for each section of the report, with no overlap.
      A new plan replaces the old one, so after feedback list every section again.
  write:
    type: agent
    description: Writes one section.
    instructions: Write this one section of a report in at most 120 words. Be specific, and write no heading.
  sections: {type: join, title: "{{ inputs.text }}"}
  review:
    type: grader
    criteria: Together the sections cover all that was asked, and none repeats another. Name any that is missing.
    max_attempts: 2
  report: {type: output}

edges:
  - request -> plan -> write -> sections -> review
  - review.revise -> plan.feedback
  - review.pass -> report
