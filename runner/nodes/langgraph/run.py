from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.engine.repo_python import run_function
from runner.nodes.langgraph.calls import GraphCalls
from runner.nodes.langgraph.spec import LangGraph
from runner.records.steps import Outcome

_SECONDS = 600
"""Limit: A `langgraph` node is killed after {:time}, unless it sets a `timeout`."""


def run(node: LangGraph, visit: Visit) -> Outcome:
    if not isinstance(visit.value, dict):
        hint = "Give it one, for example from an input node with text: \"{{ {'question': inputs.text} }}\"."
        raise RunError("input", f"{node.graph} takes a mapping as its first state, and the value is not one.", hint)
    if visit.run.model and visit.run.script is None:
        visit.warn(f"The graph chooses its own models, so {visit.run.model} does not replace them.")
    deadline = visit.deadline.within(node.timeout or _SECONDS, "The node")
    thread = visit.run.thread or f"{visit.run.facts['id']}/{visit.key}"
    available = {"value": lambda: visit.value, "thread": lambda: thread}
    calls = GraphCalls(node, visit, deadline)
    return Outcome(value=run_function("graph", node.graph, visit, deadline, available, calls))
