nodes:
  open: {type: fetch, sources: [{checklist: chores.md, name: Chores}]}
  size: {type: length, most: 50, unit: words, strict: true, patience: 1s, ignore: [the]}
  say: {type: translate, into: "{{ 'Norwegian' }}", model: "parrot:polly", max_tokens: 50}
  out: {type: output}
  many: {type: output}
edges:
  - open -> size
  - size.short -> say -> out
  - size.long -> many
