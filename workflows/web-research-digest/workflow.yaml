# yaml-language-server: $schema=../../schemas/workflow.json
description: Research a topic on the web and write a short digest. A link that no tool gave never ships.

tools:
  search: {type: web_search}
  fetch: {type: web_fetch}

nodes:
  topic: {type: input}
  research:
    type: agent
    tools: [search, fetch]
    max_turns: 8
    max_input_tokens: 32000
    instructions: |
      You research a topic for a reader who has two minutes. Today is {{ run.date }}.

      1. Search once or twice, in different words. For news, add the month and the year.
      2. Fetch the three to five best results, all in one turn and from different sites. Prefer the original
         announcement, paper or data to a report of it. If a page cannot be read, take another.
      3. Write the digest from the pages that you fetched, and from nothing else. A search excerpt is not a source.

      Open with the main finding in one or two sentences. Then give three to six bullets, the most important first.
      Each states one finding with its figure or date, and ends with its source as [title](URL), with the URL copied
      from the fetch's result. Say where sources disagree, where a claim is a seller's own, and where a page is over
      a year old. Close with one line that starts "Not confirmed:" if part of the question is still open.

      Use at most 300 words, and do not describe your research. Never link a page that you could not read.
      If you could read none, reply "No page could be read." and say why.
  review:
    type: grader
    max_attempts: 3
    on_exhausted: fail
    checks:
      grounded_links: true
      max_words: 400
      must_match: '\]\(https?://|^No page could be read'
    criteria: |
      It opens with the main finding on the topic that was asked. Every bullet is a specific fact with a link, and no
      two say the same. A reply that says that no page could be read, and why, also passes.
  digest: {type: output}

edges:
  - topic -> research -> review
  - review.pass -> digest
  - review.revise -> research.feedback
