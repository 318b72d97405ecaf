# For each lint rule, files that break it and no other. They are linted beside the shared ones.
shared:
  workflows/brief.yaml: |
    nodes:
      request: {type: input}
      draft: {type: agent}
      note: {type: output}
    edges:
      - request -> draft -> note
rules:
  syntax:
    schedules/daily.yaml: |
      workflow: brief
      cron: */5 * * * *
  duplicate-key:
    schedules/daily.yaml: |
      workflow: brief
      every: 1h
      every: 2h
  limit:
    workflows/note.yaml: |
      x-steps: &steps [*steps]
  schema:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, max_token: 200}
        note: {type: output}
      edges:
        - request -> draft -> note
  unknown-node:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> draft
        - drat -> note
  unknown-port:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> draft
        - draft.text -> note
  port-type:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        review: {type: grader, criteria: Names the fix.}
        note: {type: output}
      edges:
        - request -> draft -> review
        - review.revise -> note
        - review.pass -> draft.feedback
  duplicate-edge:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> draft -> note
        - draft -> note
  port-capacity:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        size: {type: switch, cases: {long: value | length > 500}}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> size
        - size.long -> draft -> note
        - size.else -> note
  no-start:
    workflows/note.yaml: |
      nodes:
        draft: {type: agent}
        note: {type: output}
      edges:
        - draft -> note
  no-output:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
      edges:
        - request -> draft
  unreachable:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> note
  dead-end:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        review: {type: grader, criteria: Names the fix.}
        note: {type: output}
      edges:
        - request -> draft -> review
        - review.pass -> note
  cycle:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        both: {type: join}
        draft: {type: agent}
        review: {type: grader, criteria: Names the fix.}
        note: {type: output}
      edges:
        - request -> both -> draft -> review
        - review.pass -> note
        - review.revise -> both
  loop-shape:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent}
        review: {type: grader, criteria: Names the fix.}
        note: {type: output}
        copy: {type: output}
      edges:
        - request -> draft -> review
        - review.pass -> note
        - review.revise -> draft.feedback
        - draft -> copy
  fan-out:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        each: {type: map}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> each -> draft -> note
  plugin:
    cronograph.yaml: |
      plugins: [cronograph-pager]
  missing-file:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, skills: [tone.md]}
        note: {type: output}
      edges:
        - request -> draft -> note
  path-escape:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, skills: [../../tone.md]}
        note: {type: output}
      edges:
        - request -> draft -> note
  unknown-workflow:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        inner: {type: workflow, uses: breif}
        note: {type: output}
      edges:
        - request -> inner -> note
  mount-cycle:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        inner: {type: workflow, uses: note}
        note: {type: output}
      edges:
        - request -> inner -> note
  unknown-model:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, model: "antropic:claude-haiku-4-5"}
        note: {type: output}
      edges:
        - request -> draft -> note
  model-options:
    cronograph.yaml: |
      models:
        default:
          model: openai:gpt-4o-mini
          options: {n: 5}
  unknown-tool:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, tools: [handbook]}
        note: {type: output}
      edges:
        - request -> draft -> note
  template:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        draft: {type: agent, prompt: "Shorten {{ nodes.note }}"}
        note: {type: output}
      edges:
        - request -> draft -> note
  pattern:
    workflows/brief.eval.yaml: |
      cases:
        - {name: Gives the version, pattern: "v(2"}
  inputs:
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      inputs: {topic: tea}
  type:
    workflows/note.yaml: |
      nodes:
        request: {type: input}
        judge:
          type: agent
          output_schema: {type: object, additionalProperties: false, properties: {grade: {enum: [relevant, other]}}}
        pick:
          type: switch
          cases:
            keep: value.grade == 'relevent'
        note: {type: output}
        none: {type: output}
      edges:
        - request -> judge -> pick
        - pick.keep -> note
        - pick.else -> none
  cron:
    schedules/daily.yaml: |
      workflow: brief
      cron: "0 7 31 4 *"
      timezone: UTC
  trigger:
    schedules/incident.yaml: |
      workflow: brief
      on:
        webhook: {secret: "${HOOK_KEY}"}
  timezone:
    schedules/daily.yaml: |
      workflow: brief
      cron: "0 7 * * *"
      timezone: Oslo
  except:
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      except: [{holidays: Norway}]
  unknown-environment:
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      environments: {staging: {enabled: false}}
  secret:
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      deliver:
        - notify: mailto://brief:example-password@example.com
  budget:
    cronograph.yaml: |
      models:
        default: {model: "openai:ours", price: {input: 2, output: 10}}
      policy:
        budget: {month: 5}
    schedules/daily.yaml: |
      workflow: brief
      every: 1h
  dst:
    schedules/daily.yaml: |
      workflow: brief
      cron: "30 2 * * *"
      timezone: Europe/Oslo
  day-fields:
    schedules/daily.yaml: |
      workflow: brief
      cron: "0 7 1-7 * mon"
      timezone: UTC
  shared-target:
    cronograph.yaml: |
      environments: {production: {}, staging: {}}
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      deliver: [{notify: "${SLACK_URL}"}]
  feedback:
    schedules/daily.yaml: |
      workflow: brief
      every: 1d
      feedback: true
  batch:
    cronograph.yaml: |
      models:
        default: {model: local, batch: true}
  reasoning:
    workflows/note.yaml: |
      model: openai:gpt-4o-mini
      nodes:
        request: {type: input}
        draft: {type: agent, reasoning: high}
        note: {type: output}
      edges:
        - request -> draft -> note
  trust:
    workflows/note.yaml: |
      tools:
        orders: {type: sql, database: "${ORDERS_URL}"}
        web: {type: web_fetch}
      nodes:
        news: {type: fetch, sources: [{feed: "https://example.com/feed"}]}
        draft: {type: agent, tools: [orders, web]}
        note: {type: output}
      edges:
        - news -> draft -> note
  unused:
    workflows/note.yaml: |
      tools:
        catalogue: {type: workflows}
      nodes:
        request: {type: input}
        draft: {type: agent}
        note: {type: output}
      edges:
        - request -> draft -> note
