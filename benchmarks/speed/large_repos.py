"""`lint` on 1,000 and 10,000 workflows.

Each has seven nodes, with a router, a loop and a template. check-jsonschema checks only their shape, by our schema.
"""

from benchmarks.speed.linting import CLEAN, LINT, check_shape
from benchmarks.speed.measuring import amount, in_turns, ratio, write_repo

GENERATED = """\
description: Workflow {n}.
inputs:
  text: {{type: string, default: ""}}
nodes:
  request: {{type: input}}
  route: {{type: router, branches: {{short: A quick question., long: Anything else.}}}}
  reply: {{type: agent, instructions: Answer question {n} in a sentence., max_tokens: 200}}
  draft: {{type: agent, prompt: "Write report {n} on {{{{ value }}}} for {{{{ run.date }}}}."}}
  review: {{type: grader, criteria: Every claim has a source., checks: {{max_words: {n}1}}}}
  both: {{type: join}}
  answer: {{type: output}}
edges:
  - request -> route
  - route.short -> reply -> both
  - route.long -> draft -> review
  - review.revise -> draft.feedback
  - review.pass -> both -> answer
"""


def figures(scratch):
    shape = check_shape()
    small, large = (
        write_repo(scratch / str(count), {f"workflows/w{n}.yaml": GENERATED.format(n=n) for n in range(1, count + 1)})
        for count in (1000, 10_000)
    )
    thousand, shapes, more = in_turns(
        (small, LINT, CLEAN), (small, [*shape, *(small / "workflows").iterdir()]), (large, LINT, CLEAN)
    )
    yield ratio("`lint`, 1,000 workflows", thousand.seconds, "check-jsonschema", shapes.seconds, 0.25)
    yield amount("Its peak memory", thousand.megabytes, " MB", 150)
    yield ratio("`lint`, 10,000 workflows", more.seconds, "1,000", thousand.seconds, 12)
