# yaml-language-server: $schema=../../schemas/workflow.json
description: Split a request into parts, write them in parallel, and put them together in order.

nodes:
  request: {type: input}
  split:
    type: supervisor
    max_tasks: 4
    instructions: |
      Make one task for each part that the request asks for, in the order that it asks.
      "Arguments for and against X" is two tasks: "Give the arguments for X." and "Give the arguments against X."
  write:
    type: agent
    description: Writes one section of a report.
    instructions: |
      Write one section of a report, in at most 120 words, with the strongest point first.
      Other sections cover the rest, so write no heading, introduction or conclusion.
  sections: {type: join, title: "{{ inputs.text }}"}
  report: {type: output}

edges:
  - request -> split -> write -> sections -> report
