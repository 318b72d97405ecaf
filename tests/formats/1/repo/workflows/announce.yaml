description: A notice that a person approves, beside its heading.
nodes:
  facts: {type: input, text: The pier closes.}
  heading: {type: python, call: "heading.py:capitals"}
  notice: {type: workflow, uses: sign-off}
  both: {type: join}
  done: {type: output}
edges:
  - facts -> heading -> both
  - facts -> notice -> both
  - both -> done
