# yaml-language-server: $schema=../../schemas/tests.json
- name: the manual answers, and the web is not searched
  inputs: {text: "How long does the cartridge last?"}
  replies:
    rewrite: replace cartridge litres
    retrieve:
      - {tool: manual_search, args: {query: replace cartridge litres}}
      - {when: "1,350", text: &passage "cartridge.md: Replace the cartridge after 1,350 litres."}
    relevant: {verdict: pass}
    generate: {when: "1,350", data: {answer: "It lasts 1,350 litres.", source: cartridge.md, support: full}}
  expect:
    answer: "It lasts 1,350 litres. (Source: cartridge.md)"
    decisions: {relevant: [pass], decide: [else]}
    outputs: {web: null}
    calls: [{node: rewrite}, {node: retrieve}, {node: retrieve}, {node: relevant}, {node: generate}]

- name: after two rewrites it turns to the web, and partial support is hedged
  inputs: {text: "Can I drink sea water through it?"}
  tools:
    search: ["URL: https://example.com/salt"]
    fetch: ["URL: https://example.com/salt\nFibre filters do not remove salt."]
  replies:
    rewrite: [sea water, {when: Try salt., text: salt}]
    retrieve: [Nothing found., Nothing found.]
    relevant: [{verdict: revise, feedback: Try salt.}, {verdict: revise, feedback: Still nothing.}]
    web:
      - {when: drink sea water, tool: search, args: {query: fibre filter salt water}}
      - {tool: fetch, args: {url: "https://example.com/salt"}}
      - {when: do not remove salt, text: "https://example.com/salt: Fibre filters do not remove salt."}
    generate:
      when: do not remove salt
      data: {answer: Such filters leave salt in., source: "https://example.com/salt", support: partial}
  expect:
    status: succeeded
    output: hedged
    decisions: {relevant: [revise, exhausted], decide: [partial]}
    sent: {rewrite: {length: 2}}

- name: a source that is not in the evidence withholds the answer
  inputs: {text: "How long does the cartridge last?"}
  replies:
    rewrite: replace cartridge litres
    retrieve: *passage
    relevant: {verdict: pass}
    generate: {data: {answer: For ever., source: "https://example.com/invented", support: full}}
  expect:
    output: no_answer
    decisions: {decide: [unsupported]}
