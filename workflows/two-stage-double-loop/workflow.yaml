# yaml-language-server: $schema=../../schemas/workflow.json
description: Settle an outline, then write the article. Each stage has its own reviewer.

nodes:
  topic: {type: input}
  outline:
    type: agent
    instructions: Outline a short article on the topic as three to five bullets. Make each a claim, not a subject.
  outline_review:
    type: grader
    criteria: There are three to five bullets. Each makes one claim, no two overlap, and each leads to the next.
    max_attempts: 2
  article:
    type: agent
    instructions: Write the article in plain prose, with one paragraph for each bullet and at most 300 words in all.
    prompt: |
      Topic: {{ inputs.text }}

      Outline:
      {{ value }}
  article_review:
    type: grader
    checks: {max_words: 300}
    criteria: It makes every claim of the outline, in order, and backs each with a reason or an example.
    max_attempts: 3
  finished: {type: output}

edges:
  - topic -> outline -> outline_review
  - outline_review.revise -> outline.feedback
  - outline_review.pass -> article -> article_review
  - article_review.revise -> article.feedback
  - article_review.pass -> finished
