# yaml-language-server: $schema=../../schemas/tests.json
- name: a revision returns to the desk that wrote, with no second routing call
  inputs: {text: I was charged twice.}
  replies:
    route: {branch: billing}
    billing: [We will refund it., {when: Say by when., text: We will refund it within six working days.}]
    review: [{verdict: revise, feedback: Say by when.}, {verdict: pass}]
  approvals: {sign_off: approved}
  expect:
    output: sent
    answer: We will refund it within six working days.
    decisions: {route: [billing, billing]}
    calls: [{node: route}, {node: billing}, {node: review}, {node: billing}, {node: review}]

- name: the approver sees the verdict, even of a reply that never passed
  inputs: {text: My lantern stays dark.}
  replies:
    route: {branch: technical}
    technical: [Sorry., Very sorry.]
    review: [{verdict: revise, feedback: Give a step.}, {verdict: revise, feedback: There is still no step.}]
  expect:
    status: waiting
    waiting:
      - candidate: Very sorry.
        verdict: {verdict: exhausted, feedback: There is still no step.}

- name: a rejected reply is held with its note, and never reaches `sent`
  inputs: {text: "Where is my order?"}
  replies:
    route: {branch: general}
    general: It leaves on Thursday.
    review: {verdict: pass}
  approvals:
    sign_off: {decision: rejected, note: This order was cancelled.}
  expect:
    output: held
    answer: {in_order: [It leaves on Thursday., This order was cancelled.]}
    outputs: {sent: null}
