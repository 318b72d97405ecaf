# yaml-language-server: $schema=../../schemas/tests.json
x-told: &told {customer: c-17, text: My budget is 70 euros.}
x-asked: &asked {customer: c-17, text: "Which lantern should I buy?"}
x-seventy: &seventy {subject: user, relation: has budget, object: 70 euros, sentence: The user's budget is 70 euros.}
x-nothing: &nothing {data: {facts: []}}

cases:
  - name: a new budget closes the old one, for that customer alone
    inputs: *told
    replies:
      advise: Noted.
      known: {data: {facts: [*seventy]}}
    expect: {status: succeeded, memory: [{scope: c-17, status: stored}]}
    then:
      - inputs: {customer: c-17, text: I can spend up to 150 now.}
        replies:
          advise: That opens up the range.
          known:
            data:
              facts:
                - subject: user
                  relation: can spend
                  object: 150 euros
                  sentence: The user can spend up to 150 euros.
                  contradicts: [1]
        expect:
          sent: {known: {contains: 1. user | has budget | 70 euros}}
      - inputs: *asked
        replies: {advise: The Ember Grand., known: *nothing}
        expect:
          sent: {advise: {contains: up to 150 euros, not_contains: 70 euros}}
      - inputs: {<<: *asked, customer: c-99}
        replies: {advise: "What is your budget?", known: *nothing}
        expect:
          sent: {advise: {not_contains: euros}}

  - name: if the facts cannot be found the answer stands, and the next run finds them
    inputs: *told
    replies: {advise: Noted., known: {error: 400}}
    expect:
      status: degraded
      answer: Noted.
      warnings: [{node: known, message: {contains: a later run tries again}}]
    then:
      - inputs: {customer: c-17, text: Hello.}
        replies:
          advise: Hello.
          known: [*nothing, {data: {facts: [*seventy]}}]
        expect: {status: succeeded}
      - inputs: *asked
        replies: {advise: The Ember., known: *nothing}
        expect:
          sent: {advise: {contains: budget is 70 euros}}
