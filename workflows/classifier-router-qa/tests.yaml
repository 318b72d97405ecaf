# yaml-language-server: $schema=../../schemas/tests.json
- name: a question about code costs one router call and one agent call
  inputs: {text: "How do I reverse a list in Python?"}
  replies:
    route: {branch: code}
    programmer: Use `items[::-1]`.
  expect:
    output: code_answer
    answer: Use `items[::-1]`.
    calls: [{node: route}, {node: programmer}]
    sent: {programmer: {contains: How do I reverse a list}}

- name: a sum goes to the mathematician
  inputs: {text: "What is 15% of 80?"}
  replies:
    route: {branch: maths}
    mathematician: "12"
  expect: {output: maths_answer, answer: "12", calls: [{node: route}, {node: mathematician}]}

- name: a router that twice names no branch takes the fallback, and says so
  inputs: {text: "Why is the sky blue?"}
  replies:
    route: [{branch: physics}, It is about physics.]
    generalist: Air scatters blue light most.
  expect: {status: degraded, output: general_answer, warnings: [{node: route}]}
