nodes:
  facts: {type: input}
  draft: {type: agent, instructions: Draft., max_tokens: 100}
  ask: {type: approval, message: "Publish this?", max_rounds: 3, expires: 36500d}
  done: {type: output}
edges:
  - facts -> draft -> ask
  - ask.rejected -> draft.feedback
  - ask.approved -> done
