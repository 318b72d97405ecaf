# yaml-language-server: $schema=../../schemas/tests.json
- name: the index first, then the document
  inputs: {text: "How much may a hotel cost?"}
  replies:
    look_up:
      - {tool: handbook_index}
      - {when: travel.md, tool: handbook_read, args: {path: travel.md}}
      - {when: 143 euros, text: Up to 143 euros a night (travel.md).}
  expect:
    answer: Up to 143 euros a night (travel.md).
    tool_calls:
      - {tool: handbook_index, result: {contains: [equipment.md, leave.md, travel.md]}}
      - {tool: handbook_read, result: {contains: MOSS-4, not_contains: Kestrel}}

- name: a page that does not exist is an error that the model can read
  inputs: {text: "May I bring a dog?"}
  replies:
    look_up:
      - {tool: handbook_read, args: {path: pets.md}}
      - {when: "Error:", text: The handbook does not say.}
  expect:
    status: succeeded
    tool_calls: [{failed: true}]
