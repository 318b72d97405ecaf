"""`lint` against the peers' linters, and against a check of shape alone.

Cronograph checks this whole repo: every gallery workflow with its tests, and the schedules. yamlgraph and
OpenStateGraph each check a workflow of one agent. check-jsonschema checks one of our workflows against our schema.
"""

from benchmarks.speed.measuring import CRONOGRAPH, ROOT, in_turns, ratio, write_repo
from benchmarks.speed.peers import peer, state_graph

LINT, CLEAN = [CRONOGRAPH, "lint"], "No problems"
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


def check_shape():
    return [peer("check-jsonschema"), "--schemafile", ROOT / "schemas/workflow.json"]


def yamlgraph_lint():
    return [peer("yamlgraph"), "graph", "lint", "graph.yaml"]


def figures(scratch):
    theirs = write_repo(scratch / "peers", ONE_AGENT_EACH)
    yaml, ours, state, shape = (
        usage.seconds
        for usage in in_turns(
            (theirs, yamlgraph_lint()),
            (ROOT, LINT, CLEAN),
            (theirs, [peer("openstategraph"), "validate", "one"]),
            (ROOT, [*check_shape(), "workflows/morning-brief/workflow.yaml"]),
            rounds=21,
        )
    )
    yield ratio("`lint`, this whole repo", ours, "yamlgraph, one workflow", yaml, 0.2)
    yield ratio("The same", ours, "OpenStateGraph, one workflow", state, 0.2)
    yield ratio("The same", ours, "check-jsonschema, one workflow", shape, 0.8)
