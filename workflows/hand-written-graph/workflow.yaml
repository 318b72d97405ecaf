# yaml-language-server: $schema=../../schemas/workflow.json
description: Write a release note with a team's own LangGraph, which shortens its draft until it fits.

nodes:
  change: {type: input, text: "{{ {'change': inputs.text} }}"}
  write:
    type: langgraph
    graph: note.py:graph
    model: openai:gpt-4o-mini
    max_calls: 3 # the graph's own loop has no end but a short draft
    max_tokens: 300
    max_input_tokens: 4000
  note: {type: output, text: "{{ value.draft }}"}

edges:
  - change -> write -> note
