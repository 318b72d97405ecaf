"""Stand-ins for the tools and nodes that could change something outside a run."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from functools import partial

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.kinds.node import Node
from runner.kinds.tool import Misuse, Operation, Tool
from runner.language.templates import NotRun
from runner.records.run import ToolCall
from runner.records.steps import Outcome

_ONLY_READ = ("knowledge", "sql", "web_fetch", "web_search", "workflows", "youtube_transcript")
"""Nothing says what any other tool does."""


class Results:
    """What tools gave for one past run or one eval. Both sides share it."""

    def __init__(self, recorded: Iterable[ToolCall] = ()) -> None:
        self.by_call = {_call(one.tool, one.args): (one.result, one.failed) for one in recorded}
        self.tools: dict[tuple[str, str], Tool] = {}
        """As the side that ran first declares them."""


def _call(operation: str, args: dict[str, Value]) -> str:
    return json.dumps([operation, args], sort_keys=True)


class SafeTools:
    def __init__(self, results: Results, notes: set[str]) -> None:
        self._results, self._notes = results, notes

    @contextlib.contextmanager
    def __call__(self, name: str, tool: Tool, visit: Visit) -> Iterator[list[Operation]]:
        altered = self._results.tools.setdefault((visit.scope.workflow.name, name), tool) != tool
        with tool.offer(name, visit) as operations:
            # What reads the repo's files must show a change in them, and a tool that is set up anew must show that.
            if tool.type in _ONLY_READ and (altered or not tool.outside):
                yield operations
            else:
                yield [one._replace(call=partial(self._answer, tool, one)) for one in operations]

    def _answer(self, tool: Tool, operation: Operation, args: dict[str, Value], deadline: Deadline) -> str:
        call, name = _call(operation.name, args), operation.name
        if call in self._results.by_call:
            if tool.type not in _ONLY_READ:
                self._notes.add(f"The tool {name!r} was not called. It gave its recorded result.")
            result, failed = self._results.by_call[call]
            if failed:
                raise Misuse(result.removeprefix("Error: "))
            return result
        if tool.type not in _ONLY_READ:
            self._notes.add(f"The tool {name!r} could change something, so a call with no recording was not made.")
            raise Misuse("This is a trial run, in which the tool cannot be called.")
        self._notes.add(f"The tool {name!r} was called now, for what has no recording.")
        result = operation.call(args, deadline)
        self._results.by_call[call] = result, False
        return result


def acts_outside(node: Node) -> bool:
    return node.effects().changes or node.effects().sends


def unless_it_acts(notes: set[str], node: Node, visit: Visit) -> Outcome:
    """For a plugin's kind of node."""
    if not acts_outside(node):
        outcome: Outcome = node.run(visit)
        return outcome
    notes.add(f"The node {visit.path!r} acts outside the run, so it was not run and its value is empty.")
    return Outcome(value=NotRun())
