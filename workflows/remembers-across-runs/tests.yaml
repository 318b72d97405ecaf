# yaml-language-server: $schema=../../schemas/tests.json
x-noted: &noted
  replies: {assistant: Noted.}
  expect: {memory: [{node: recall, segment: facts, status: stored}]}

cases:
  - name: a second thread knows the first one's facts
    <<: *noted
    thread: first
    inputs: {text: The spare key is in locker 14.}
    then:
      - thread: second
        inputs: {text: "Where is the spare key?"}
        replies: {assistant: In locker 14.}
        expect:
          sent: {assistant: {in_order: [The spare key is in locker 14., "Where is the spare key?"]}}

  - name: only the last three are kept
    <<: *noted
    inputs: {text: The spare key is in locker 14.}
    then:
      - {<<: *noted, inputs: {text: The van is due for service in May.}}
      - {<<: *noted, inputs: {text: The printer is on the second floor.}}
      - {<<: *noted, inputs: {text: Lunch is at noon.}}
      - inputs: {text: "Where is the spare key?"}
        replies: {assistant: I have no note of that.}
        expect:
          sent: {assistant: {in_order: [The van, The printer, Lunch], not_contains: locker 14}}
