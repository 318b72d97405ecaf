def test_it_lists_every_workflow_even_beside_broken_ones(project, agent):
    project.workflow(
        """
        description: >
          Sums up
          a topic.
        inputs: {topic: {type: string}, top: {type: integer, default: 5}}
        nodes: {q: {type: input}, out: {type: output}}
        edges: [q -> out]
        """,
        "digest",
    )
    for name, content in {
        "empty": "",
        "list": "- a",
        "syntax": "a: [",
        "typed": "inputs: 5",
        "bytes": b"\xff\0",
    }.items():
        project.workflow(content, f"x-{name}")
    project.workflow("[]", "digest.tests")
    assert agent.given({"type": "workflows"}).results(("t", {}))[0].splitlines() == [
        "- digest: Sums up a topic.",
        '  - input topic: required {"type": "string"}',
        '  - input top: {"type": "integer", "default": 5}',
        "- w: (no description)",
        '  - input text: {"type": "string", "default": ""}',
        *(f"- x-{name}: (its file has errors)" for name in ("bytes", "empty", "list", "syntax", "typed")),
    ]
