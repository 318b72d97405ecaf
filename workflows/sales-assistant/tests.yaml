# yaml-language-server: $schema=../../schemas/tests.json
x-budget: &budget {customer: c-17, text: My budget for a lantern is 70 euros.}
x-question: &question {customer: c-17, text: "Which lantern fits my budget?"}

cases:
  - name: a turn is stored with its answer, and recalled with its time for that customer alone
    inputs: *budget
    replies:
      advise:
        - {tool: catalogue, args: {category: lantern, max_price_eur: 70}}
        - The Ember costs 64 euros.
    expect:
      status: succeeded
      tool_calls: [{result: {contains: Ember, not_contains: [Ember Grand, Glowworm]}}]
      memory: [{scope: c-17, status: stored}]
    then:
      - inputs: *question
        replies: {advise: Still the Ember.}
        expect:
          outputs:
            recall:
              pattern: '\[\d{4}-\d\d-\d\dT[\d:]+Z\] My budget for a lantern is 70 euros'
              contains: The Ember costs 64 euros.
      - inputs: {<<: *question, customer: c-99}
        replies: {advise: "What is your budget?"}
        expect:
          sent: {advise: {not_contains: 70 euros}}

  - name: a turn that did not finish is not stored
    inputs: *budget
    replies: {advise: {error: 400}}
    expect: {status: failed, memory: []}
    then:
      - inputs: *question
        replies: {advise: "What is your budget?"}
        expect:
          sent: {advise: {not_contains: 70 euros}}

  - name: a thread carries the conversation
    thread: chat-1
    inputs: {customer: c-17, text: Hello.}
    replies: {advise: "What do you need light for?"}
    expect: {status: succeeded}
    then:
      - thread: chat-1
        inputs: {customer: c-17, text: Caving.}
        replies: {advise: Then you want a headlamp.}
        expect:
          sent: {advise: {in_order: ["user: Hello.", "assistant: What do you need light for?", Caving.]}}

  - name: a failed write shows in the record
    inputs: *budget
    replies: {advise: The Ember costs 64 euros.}
    memory: {error: The disk is full.}
    expect:
      status: degraded
      answer: The Ember costs 64 euros.
      memory: [{node: recall, status: failed}]
      warnings: [{node: recall, message: {contains: The disk is full.}}]
