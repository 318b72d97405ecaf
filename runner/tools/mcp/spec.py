from runner.kinds.effects import Effects
from runner.kinds.fields import TEXT, WORDS, Schema, declare, list_of, mapping_of
from runner.kinds.tool import Tool


def _rules_out(key: str, *others: str) -> Schema:
    return {key: {"propertyNames": {"not": {"enum": list(others)}, "title": f"a key of a server that has a `{key}`"}}}


class Mcp(Tool):
    """Lets the model call the tools of an MCP server.

    It needs the `mcp` extra. For a tool called `NAME`, the model calls the server's `search` as `NAME_search`. A
    character that providers refuse in a name, such as a dot, becomes `_`. Only the text of a result reaches the model.

    Give either a `url`, to which `policy.hosts` applies, or a `command`. A command is started each time the agent runs,
    and is ended with it. Its standard error is not logged, but if it stops early the error quotes the last line.

    A command has no shell. It inherits only `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`, so pass other
    variables in `env`. It can read whatever its user can. A `url` is not followed to another origin. Without `only`,
    the model may also call any tool that the server adds later.
    """

    type = "mcp"
    outside = True
    example = "{type: mcp, url: https://mcp.example.com/mcp, only: [search]}"
    constraints = {  # noqa: RUF012 - a ClassVar
        "anyOf": [{"required": ["command"]}, {"required": ["url"]}],
        "dependentSchemas": _rules_out("command", "url", "headers") | _rules_out("url", "env"),
    }

    command: tuple[str, ...] | None = declare(
        list_of(TEXT, at_least=1), "A program and its arguments, started in the workflow's folder.", default=None
    )
    env: dict[str, str] = declare(
        mapping_of(TEXT),
        "Environment variables for the `command`. Write a secret as `${NAME}`.",
        "credential",
        default={},
    )
    url: str | None = declare(WORDS, "The address of a Streamable HTTP server.", "url", default=None)
    headers: dict[str, str] = declare(
        mapping_of(TEXT), "HTTP headers to send to the `url`. Write a secret as `${NAME}`.", "credential", default={}
    )
    only: tuple[str, ...] | None = declare(
        list_of(WORDS, at_least=1),
        "The server's tools that the model may call. By default it may call all of them.",
        default=None,
    )

    def effects(self) -> Effects:
        return Effects(private_data=True, sends=True, assumed=True)
