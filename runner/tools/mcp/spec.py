from runner.kinds.effects import Effects
from runner.kinds.fields import TEXT, WORDS, Schema, declare, list_of, mapping_of
from runner.kinds.tool import Tool


def _rules_out(key: str, *others: str) -> Schema:
    return {key: {"propertyNames": {"not": {"enum": list(others)}, "title": f"a key of a server that has a `{key}`"}}}


class Mcp(Tool):
    """The tools of an MCP server, at a `url` or started by a `command`. The model calls each as `NAME_tool`."""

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
        mapping_of(TEXT), "With `command`: its variables. Write a key as `${NAME}`.", "credential", default={}
    )
    url: str | None = declare(WORDS, "The address of a Streamable HTTP server.", "url", default=None)
    headers: dict[str, str] = declare(
        mapping_of(TEXT), "With `url`: HTTP headers to send. Write a key as `${NAME}`.", "credential", default={}
    )
    only: tuple[str, ...] | None = declare(
        list_of(WORDS, at_least=1), "The server's tools that the model may call. Default: all.", default=None
    )

    def effects(self) -> Effects:
        return Effects(private_data=True, sends=True, assumed=True)
