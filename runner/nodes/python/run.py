from runner.content.values import Value
from runner.engine.context import Visit
from runner.engine.repo_python import run_function
from runner.models.function_calls import FunctionCalls
from runner.nodes.python.spec import Python
from runner.records.steps import Outcome

_SECONDS = 600
"""Limit: A `python` node is killed after {:time}, unless it sets a `timeout`."""


def run(node: Python, visit: Visit) -> Outcome:
    def nodes() -> dict[str, Value]:
        # Whether a node on a parallel branch has finished is a matter of timing.
        upstream = visit.scope.workflow.graph.upstream(visit.name)
        return {name: output if name in upstream else "" for name, output in visit.outputs.items()}

    deadline = visit.deadline.within(node.timeout or _SECONDS, "The node")
    available = {"value": lambda: visit.value, "inputs": lambda: visit.scope.inputs, "nodes": nodes}
    # A function that the script does not name goes on calling its own models, as it does any other service.
    script = visit.run.script if visit.run.script and visit.path in visit.run.script.unused else None
    calls = FunctionCalls(visit, deadline, script)
    return Outcome(value=run_function("node", node.call, visit, deadline, available, calls))
