"""The `mcp` tool. A server lives, or a session lasts, for one visit to the agent."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jsonschema import Draft202012Validator, SchemaError

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.core.errors import RunError, install_hint, suggest
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.tools.mcp.spec import Mcp
from runner.tools.operations import starting

if TYPE_CHECKING:
    from mcp import types

    from runner.tools.mcp.session import Session


@contextlib.contextmanager
def offer(name: str, tool: Mcp, visit: Visit) -> Iterator[list[Operation]]:
    with contextlib.ExitStack() as stack:
        with starting(name, tool, visit) as deadline:
            try:
                from runner.tools.mcp.session import connect
            except ImportError as error:
                raise RunError("tool", "It needs the `mcp` extra.", install_hint("mcp")) from error
            hosts = visit.run.repo.settings.policy.hosts
            session = stack.enter_context(connect(tool, visit.scope.workflow.folder, hosts, deadline))
            listed = {remote.name: remote for remote in session.tools}
            for wanted in tool.only or ():
                if wanted not in listed:
                    raise ToolError(f"The server has no tool {wanted!r}. {suggest(wanted, listed, 'tools')}")
            if not listed:
                raise ToolError("The server has no tools.")
        yield [_operation(name, tool, listed[wanted], session) for wanted in dict.fromkeys(tool.only or listed)]


def _operation(name: str, tool: Mcp, remote: "types.Tool", session: "Session") -> Operation:
    def call(arguments: dict[str, Value], deadline: Deadline) -> str:
        result = session.call(remote.name, arguments, deadline)
        text = "\n".join(map(_as_text, result.content))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        if result.is_error:
            raise Misuse(text or "The tool failed and gave no reason.")
        return text

    schema = {"type": "object", "properties": {}} | remote.input_schema
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        message = f"The tool {name!r} offers {remote.name!r} with parameters that are not JSON Schema 2020-12."
        raise RunError("tool", message, "Leave it out with `only`.") from error
    description = f"{remote.description or remote.name} {tool.description}".strip()
    # MCP allows characters in a name, such as a dot, that providers refuse.
    return Operation(f"{name}_{re.sub('[^A-Za-z0-9_-]', '_', remote.name)}", description, schema, call)


def _as_text(block: "types.ContentBlock") -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    if block.type == "resource" and hasattr(block.resource, "text"):
        return str(block.resource.text)
    return f"[{block.type} left out: only text reaches the model]"
