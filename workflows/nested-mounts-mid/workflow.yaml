# yaml-language-server: $schema=../../schemas/workflow.json
description: Turn a text into a dated bulletin line, by mounting chained-summarizer.

nodes:
  text: {type: input}
  shorten: {type: workflow, uses: chained-summarizer}
  line: {type: output, text: "{{ run.date }}: {{ value }}"}

edges:
  - text -> shorten -> line
