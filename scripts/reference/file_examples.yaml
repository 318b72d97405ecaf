# What each page about a file opens with, by its path in a repo.
cronograph.yaml: |
  timezone: Europe/Oslo
  models:
    default: anthropic:claude-haiku-4-5
    writer: {model: "anthropic:claude-sonnet-4-5", fallback: default}
  policy:
    budget: {month: 20}
  alert:
    - notify: ${ALERT_URL}
workflows/note.yaml: |
  description: Writes a short note on a topic.
  inputs:
    topic: {type: string}
  nodes:
    request: {type: input, text: "Write a note on {{ inputs.topic }}."}
    draft: {type: agent}
    review: {type: grader, checks: {max_words: 50}}
    note: {type: output}
  edges:
    - request -> draft -> review
    - review.revise -> draft.feedback
    - review.pass -> note
schedules/daily.yaml: |
  workflow: note
  cron: "30 7 * * mon-fri"
  timezone: Europe/Oslo
  inputs: {topic: tea}
  budget: {month: 5}
  deliver:
    - file: notes/{{ run.date }}.md
workflows/note.tests.yaml: |
  cases:
    - name: A short draft passes
      inputs: {topic: tea}
      replies: {draft: Tea is a leaf.}
      expect: {answer: Tea is a leaf.}
replies.yaml: |
  draft:
    - {error: 503}
    - Tea is a leaf.
workflows/note.eval.yaml: |
  cases:
    - name: Stays on its topic
      inputs: {topic: tea}
      criteria: Is about tea.
