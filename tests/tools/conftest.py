import pytest


class Agent:
    """A workflow of one agent that has one tool, named `t`."""

    def __init__(self, project):
        self.project = project

    def given(self, tool, **fields):
        nodes = {"q": {"type": "input"}, "a": {"type": "agent", "tools": ["t"], **fields}, "out": {"type": "output"}}
        self.project.write(
            "workflows/w/workflow.yaml", {"tools": {"t": tool}, "nodes": nodes, "edges": ["q -> a -> out"]}
        )
        return self

    def results(self, *calls):
        """What each (tool, arguments) gives, one a turn."""
        replies = [{"tool": tool, "args": args} for tool, args in calls]
        record = self.project.run("hi", replies={"a": [*replies, "Done."]})
        assert record["answer"] == "Done."
        return [call["result"] for call in record["tool_calls"]]

    def error(self):
        """Of a run that fails before any model call."""
        record = self.project.run("hi", replies={"a": ["Done."]}, code=1)
        assert (record["calls"], record["error"]["node"]) == ([], "a")
        return record["error"]["kind"], record["error"]["message"]

    def offered(self, model):
        """What the provider is told of each operation."""
        self.project.run("hi", "--model", "openai:gpt-5-mini")
        return {tool["function"].pop("name"): tool["function"] for tool in model.requests[-1]["tools"]}


@pytest.fixture
def agent(project):
    return Agent(project)
