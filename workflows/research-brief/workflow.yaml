# yaml-language-server: $schema=../../schemas/workflow.json
description: Brief a team on a question, from the web, from its own handbook and from the workflows that it already has.

tools:
  search: {type: web_search}
  fetch: {type: web_fetch}
  handbook: {type: knowledge, path: handbook, description: Brackenlight's rules on suppliers and customer data.}
  workflows: {type: workflows}

nodes:
  question: {type: input}
  lead:
    type: supervisor
    max_tasks: 4
    fallback: web
    instructions: |
      Plan a brief that lets a team decide. Ask what the world knows, what our own rules demand, and what we have
      already automated, in that order, and leave out a part that has no bearing on the question.
      Each task becomes a heading, so write it as one short question that names the subject.
  web:
    type: agent
    description: Finds current facts, prices and experience on the web.
    tools: [search, fetch]
    skills: [section.md]
    max_turns: 6
    max_input_tokens: 24000
    instructions: |
      Today is {{ run.date }}. Search, then fetch the two or three best results in one turn, from different sites.
      Rely only on pages that you fetched. Cite each as [title](URL), and give its date if it has one.
  policy:
    type: agent
    description: Says what our own handbook requires or forbids.
    tools: [handbook]
    skills: [section.md]
    max_turns: 5
    instructions: |
      Read the handbook's index, then every page that bears on the task. Quote limits and deadlines exactly, and cite
      each by its file name. If the handbook is silent, say so: do not supply a usual rule in its place.
  automation:
    type: agent
    description: Says which of our workflows already do part of the job.
    tools: [workflows]
    skills: [section.md]
    max_turns: 3
    instructions: |
      List the workflows. Name at most three that help with the task, each by its exact name, with what it would do
      here and the inputs that it needs. Then say what none of them covers.
  sections: {type: join, title: "Research brief, {{ run.date }}"}
  links:
    type: grader
    max_attempts: 2
    on_exhausted: fail
    checks: {grounded_links: true}
  brief: {type: output}

edges:
  - question -> lead
  - lead -> web -> sections
  - lead -> policy -> sections
  - lead -> automation -> sections
  - sections -> links
  - links.revise -> lead.feedback
  - links.pass -> brief
