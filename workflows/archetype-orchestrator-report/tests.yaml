# yaml-language-server: $schema=../../schemas/tests.json
- name: the decisions say who got each task, and an unassigned one goes to the fallback
  inputs: {text: Move the warehouse to the coast.}
  replies:
    lead:
      tasks:
        - {task: Explain what a coastal warehouse would save., worker: analyst}
        - {task: Find the risks of a coastal warehouse., worker: critic}
        - {task: Say how long a move to the coast would take.}
    analyst:
      - {when: would save, text: Two days of trucking.}
      - {when: how long, text: About a year.}
    critic: The site floods.
  expect:
    status: succeeded
    decisions: {lead: [analyst, critic, analyst]}
    answer: {in_order: [Two days of trucking., The site floods., About a year.]}

- name: a task for a worker that does not exist is still done, with a warning
  inputs: {text: Move the warehouse to the coast.}
  replies:
    lead: {tasks: [{task: Check the lease of the coastal site., worker: lawyer}]}
    analyst: The lease is missing from the proposal.
  expect:
    status: degraded
    decisions: {lead: [analyst]}
    warnings: [{node: lead, message: {contains: lawyer}}]
