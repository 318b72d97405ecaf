"""`lint` against the peers' linters, and against a check of shape alone."""

from benchmarks.speed.measuring import CRONOGRAPH, ROOT, amount, in_turns, ratio, write_repo
from benchmarks.speed.peers import peer, state_graph

LINT, CLEAN = [CRONOGRAPH, "lint"], "No problems"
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
ONE_AGENT_EACH = {
    "one/workflow.json": state_graph(
        {"request": ("input.text", {}), "draft": ("agent.llm", {}), "answer": ("output.formatted", {})},
        ["request.text -> draft.prompt", "draft.result -> answer.result"],
    ),
    "prompts/draft.yaml": 'system: Write a draft.\nuser: "{text}"\n',
    "graph.yaml": {
        "version": "1.0",
        "name": "one",
        "description": "One agent.",
        "prompts_relative": True,
        "prompts_dir": "prompts",
        "state": {"text": "str"},
        "nodes": {"draft": {"type": "llm", "prompt": "draft", "variables": {"text": "{state.text}"}, "state_key": "a"}},
        "edges": [{"from": "START", "to": "draft"}, {"from": "draft", "to": "END"}],
    },
}


def figures(scratch):
    shape = [peer("check-jsonschema"), "--schemafile", ROOT / "schemas/workflow.json"]
    theirs = write_repo(scratch / "peers", ONE_AGENT_EACH)
    with_no_cache = ["sh", "-c", 'XDG_CACHE_HOME=$(mktemp -d "$0/cache.XXXXXX") exec "$@"', scratch, *LINT]
    ours, first, state, yaml, one_shape = in_turns(
        (ROOT, LINT, CLEAN),
        (ROOT, with_no_cache, CLEAN),
        (theirs, [peer("openstategraph"), "validate", "one"]),
        (theirs, [peer("yamlgraph"), "graph", "lint", "graph.yaml"]),
        (ROOT, [*shape, "workflows/morning-brief/workflow.yaml"]),
        rounds=21,
    )
    (fastest, name), (slowest, other) = sorted([(state.seconds, "OpenStateGraph"), (yaml.seconds, "yamlgraph")])
    yield ratio("`lint`, this whole repo", ours.seconds, f"{name}, one workflow", fastest, 0.2)
    yield ratio("The same", ours.seconds, f"{other}, one workflow", slowest, 0.2)
    yield ratio("The same", ours.seconds, "check-jsonschema, one workflow", one_shape.seconds, 0.8)
    yield ratio("The same, the first time on a machine", first.seconds, f"{name}, one workflow", fastest)

    small, large = (
        write_repo(scratch / str(count), {f"workflows/w{n}.yaml": GENERATED.format(n=n) for n in range(1, count + 1)})
        for count in (1000, 10_000)
    )
    thousand, shapes, more = in_turns(
        (small, LINT, CLEAN), (small, [*shape, *(small / "workflows").iterdir()]), (large, LINT, CLEAN), rounds=3
    )
    yield ratio("`lint`, 1,000 workflows", thousand.seconds, "check-jsonschema", shapes.seconds, 0.25)
    yield amount("Its peak memory", thousand.megabytes, " MB", 150)
    yield ratio("`lint`, 10,000 workflows", more.seconds, "1,000", thousand.seconds, 12)
