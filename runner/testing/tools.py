"""A case's stand-ins for tools."""

import contextlib
import json
import threading
from collections.abc import Iterator
from functools import partial

from runner.content.values import Value, as_text
from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.kinds.tool import Operation, Tool, ToolError
from runner.language.stand_ins import tool_of
from runner.language.tests import Trial


class ToolStandIns:
    def __init__(self, trial: Trial) -> None:
        self.unused = {operation: list(results) for operation, results in trial.tools.items()}
        self.missing: list[str] = []
        self._called = [tool for replies in trial.replies.values() for reply in replies for tool, _ in reply.tool_calls]
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def offer(self, name: str, tool: Tool, visit: Visit) -> Iterator[list[Operation]]:
        if tool.outside:
            # Only the server knows its operations, so the tool offers those that the case names.
            named = dict.fromkeys([*self.unused, *self._called])
            own = [operation for operation in named if tool_of(operation, visit.scope.workflow.tools) == name]
            yield [
                Operation(one, tool.description, {"type": "object"}, partial(self._call, one)) for one in own or [name]
            ]
            return
        with tool.offer(name, visit) as operations:
            yield [
                op._replace(call=partial(self._call, op.name)) if op.name in self.unused else op for op in operations
            ]

    def _call(self, operation: str, args: dict[str, Value], _: Deadline) -> str:
        asked = json.dumps(args, ensure_ascii=False)
        with self._lock:
            unused = self.unused.get(operation, [])
            result = next((result for result in unused if result.when is None or result.when in asked), None)
            if result is None:
                self.missing.append(f"The call {operation}({asked}) has no stand-in. Give its result under `tools`.")
                raise ToolError("It has no stand-in.")
            unused.remove(result)
        if result.error:
            raise ToolError(result.error)
        return as_text(result.result)
