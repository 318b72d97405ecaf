# yaml-language-server: $schema=../../schemas/tests.json
- name: each loop has all of its own attempts
  inputs: {text: Why small pull requests merge sooner}
  replies:
    outline: [Vague outline., Firm outline.]
    outline_review: [{verdict: revise, feedback: Make claims.}, {verdict: pass}]
    article: [First article., Second article., Third article.]
    article_review:
      - {verdict: revise, feedback: Give an example.}
      - {verdict: revise, feedback: Give a reason too.}
      - {verdict: pass}
  expect:
    status: succeeded
    answer: Third article.
    decisions:
      outline_review: [revise, pass]
      article_review: [revise, revise, pass]
    sent:
      article: {contains: Firm outline., not_contains: [Vague outline., Make claims.]}

- name: a spent first loop takes nothing from the second
  inputs: {text: Why small pull requests merge sooner}
  replies:
    outline: [Vague outline., Still vague.]
    outline_review: [{verdict: revise, feedback: Make claims.}, {verdict: revise, feedback: Make claims.}]
    article: [First article., Second article.]
    article_review: [{verdict: revise, feedback: Give an example.}, {verdict: pass}]
  expect:
    status: degraded
    decisions:
      outline_review: [revise, exhausted]
      article_review: [revise, pass]
