import contextlib
import json
from collections.abc import Iterator

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.engine.repo_python import FunctionFailed, run_function
from runner.kinds.tool import Misuse, Operation
from runner.models.function_calls import FunctionCalls
from runner.tools.operations import starting
from runner.tools.python.spec import PythonTool


@contextlib.contextmanager
def offer(name: str, tool: PythonTool, visit: Visit) -> Iterator[list[Operation]]:
    def call(arguments: dict[str, Value], deadline: Deadline) -> str:
        try:
            calls = FunctionCalls(visit, deadline)
            result = run_function("tool", tool.call, visit, deadline, {"arguments": lambda: arguments}, calls)
        except FunctionFailed as error:  # raising is how a function says "no such customer"
            raise Misuse(str(error)) from error
        return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)

    with starting(name, tool, visit) as deadline:
        found = run_function("describe", tool.call, visit, deadline, {}, FunctionCalls(visit, deadline))
    yield [Operation(name, tool.description or found["description"] or name, found["parameters"], call)]
