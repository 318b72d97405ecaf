# yaml-language-server: $schema=../../schemas/workflow.json
description: Plan a job on the web pages that you name, do it step by step, and have another model check each step.

tools:
  fetch: {type: web_fetch}

nodes:
  goal: {type: input}
  plan:
    type: planner
    max_steps: 5
    compress: {max_chars: 1500} # or {model: M}, to summarise the earlier results instead of cutting them
    instructions: |
      The worker can read a web page whose URL it is given, and cannot search. Use as few steps as will do: one for
      each page, with its URL and the facts to take from it, and a last one that answers the goal from those facts.
  execute:
    type: agent
    tools: [fetch]
    max_turns: 4
    instructions: |
      Do the one step that you are given. Fetch a page before you say what it holds, and fetch no page that an earlier
      step has covered. Put the result first, since later steps may see only the start. Then quote the words that
      support it, with the page's URL. Use at most 120 words.
      If a page cannot be read, give the error and no link. Never fill the gap from memory.
  monitor:
    type: grader
    model: anthropic:claude-haiku-4-5
    max_attempts: 2
    on_exhausted: fail
    checks: {grounded_links: true}
    criteria: |
      The step that was asked for is done, and not only described or promised. Each fact rests on a quotation or on an
      earlier step, and any arithmetic is right. If not, say exactly what to do differently.
  report: {type: output}

edges:
  - goal -> plan
  - plan.step -> execute -> monitor
  - monitor.revise -> execute.feedback
  - monitor.pass -> plan.next
  - plan.done -> report
