import pytest

# A call of an agent with the default limits, 16,000 tokens in and 2,000 out, costs $0.02.
SETTINGS = """
timezone: Europe/Oslo
models:
  default: {model: "openai:mine", price: {input: 1, output: 2}}
  quick: {model: "openai:small", price: {input: 0.5, output: 1}}
"""
CHILD = """
nodes:
  q: {type: input}
  a: {type: agent, instructions: Answer., skills: [tone.md]}
  g: {type: grader, criteria: Correct., max_attempts: 2}
  out: {type: output}
edges: [q -> a -> g, g.pass -> out, g.revise -> a.feedback]
"""


@pytest.fixture
def repo(project):
    """`daily` runs `parent`, which mounts `child`. `other` stands apart. All is committed."""
    project.write("cronograph.yaml", SETTINGS)
    project.write("workflows/child/workflow.yaml", CHILD)
    project.write("workflows/child/tone.md", "Be brief.\n")
    for name, node in {"parent": "{type: workflow, uses: child}", "other": "{type: agent, model: quick}"}.items():
        project.workflow(
            f"nodes: {{q: {{type: input}}, m: {node}, out: {{type: output}}}}\nedges: [q -> m -> out]\n", name
        )
    project.write("schedules/daily.yaml", 'workflow: parent\ncron: "0 7 * * *"\n')
    project.commit()
    project.plan = lambda: project.cli("plan --base HEAD --json")
    project.markdown = lambda: project.cli("plan --base HEAD --format markdown")
    project.changes = lambda: {
        name: entry["change"]
        for plan in [project.plan()]
        for name, entry in (plan["workflows"] | plan["schedules"]).items()
        if entry["change"] != "unchanged"
    }
    return project
