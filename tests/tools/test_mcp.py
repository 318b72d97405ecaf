import contextlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from runner.core.errors import install_hint
from tests.support.postgres import free_port
from tests.support.processes import wait_until_gone, written_ids

pytestmark = pytest.mark.long
SERVER = [sys.executable, str(Path(__file__).with_name("mcp_server.py"))]
STDIO = {"type": "mcp", "command": SERVER}
CANNOT = "The tool 't' cannot start. "


@pytest.fixture
def http(tmp_path):
    os.environ["MCP_TOKEN"] = "mcp-test-token"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", listener.fileno()
        server = subprocess.Popen([*SERVER, str(fd)], pass_fds=[fd], cwd=tmp_path, start_new_session=True)
    yield {"type": "mcp", "url": url, "headers": {"Authorization": "Bearer ${MCP_TOKEN}"}}
    with contextlib.suppress(ProcessLookupError, PermissionError):  # a server that crashed may have left children
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()


@pytest.fixture(params=["stdio", "http"])
def tool(request):
    return STDIO if request.param == "stdio" else request.getfixturevalue("http")


def test_results_errors_hangs_and_crashes_go_to_the_model(agent, tool):
    *results, crashed, after = agent.given(tool | {"timeout": "2s"}, max_turns=9).results(
        ("t_add", {"a": 2, "b": 3}),
        ("t_add", {"a": 2}),
        ("t_shop_refuse", {}),
        ("t_picture", {}),
        ("t_hang", {}),
        ("t_add", {"a": 1, "b": 1}),
        ("t_crash", {}),
        ("t_add", {"a": 1, "b": 1}),
    )
    assert results == [
        "5",
        "Error: The call needs 'b'.",
        "Error: Error executing tool shop.refuse: out of stock",
        "[image left out: only text reaches the model]",
        "Error: The tool timed out after 2s.",
        "2",
    ]
    ended = "The server stopped." if "command" in tool else "The server could not be reached."
    assert crashed.startswith(f"Error: {ended}") and after.startswith(f"Error: {ended}")


def test_only_the_listed_tools_are_offered_or_run(agent, model, http):
    offered = agent.given(http | {"only": ["add"]}).offered(model)
    assert {name: (it["description"], it["parameters"]["required"]) for name, it in offered.items()} == {
        "t_add": ("Add two numbers.", ["a", "b"])
    }
    assert agent.results(("t_crash", {})) == ["Error: There is no tool 't_crash'. Known tools: t_add."]
    assert agent.given(http | {"only": ["ad"]}).error() == (
        "tool",
        CANNOT + "The server has no tool 'ad'. Did you mean 'add'?",
    )


def test_a_command_gets_a_minimal_environment_and_none_of_our_streams(project, agent):
    project.write(".env", "SHOP_KEY=shop-secret-value\nOTHER=private")
    agent.given(STDIO | {"env": {"GIVEN": "${SHOP_KEY}"}})
    script = project.script({"a": [{"tool": "t_environment"}, "Done."]})
    process = project.start("run w hi", *script)
    assert process.wait() == 0 and "chatter" not in process.log()
    (call,) = project.runs()[0]["tool_calls"]
    assert "GIVEN=${SHOP_KEY}" in call["result"] and "PATH=" in call["result"]
    assert "OTHER" not in call["result"] and "CRONOGRAPH_HOME" not in call["result"]
    assert b"shop-secret" not in project.stored()


def test_a_failed_node_shuts_the_server_down_with_its_children(project, agent):
    agent.given(STDIO | {"timeout": "2s"})
    assert project.run("hi", replies={"a": [{"tool": "t_hang"}]}, code=1)["error"]["kind"] == "script"
    wait_until_gone(written_ids(project.root / "workflows/w/ids"))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_server_that_never_answers_does_not_outlive_the_run(project, agent, ending):
    agent.given({"type": "mcp", "command": ["sh", "-c", "trap '' TERM; echo $$ > ids; exec sleep 600"]})
    process = project.start("run w hi", *project.script({"a": ["Done."]}))
    ids = written_ids(project.root / "workflows/w/ids")
    os.kill(process.pid, ending)
    process.wait(30)
    wait_until_gone(ids)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["./absent"], "The program './absent' was not found, or is not executable."),
        (["sh", "-c", "echo no licence >&2; exit 3"], "The server stopped. no licence; exited with code 3"),
    ],
)
def test_a_command_that_does_not_start_costs_nothing(agent, command, message):
    assert agent.given({"type": "mcp", "command": command}).error() == ("tool", CANNOT + message)


def test_a_refusal_or_an_absent_server_costs_nothing_and_shows_no_secret(project, agent, http):
    os.environ["MCP_TOKEN"] = "hush"
    assert agent.given(http).error() == ("tool", CANNOT + "The server answered HTTP 401.")
    os.environ["MCP_URL"] = f"http://127.0.0.1:{free_port()}/hush"
    absent = agent.given({"type": "mcp", "url": "${MCP_URL}"}, retries=0)
    assert absent.error() == ("tool", CANNOT + "The server could not be reached.")
    assert b"hush" not in project.stored()


def test_the_host_policy_covers_the_url(project, agent, model):
    os.environ["MCP_URL"] = model.url
    project.write("cronograph.yaml", "policy: {hosts: [mcp.example.com]}")
    error = agent.given({"type": "mcp", "url": "${MCP_URL}"}).error()
    assert (error, model.requests) == (("policy", CANNOT + "policy.hosts does not allow 127.0.0.1."), [])


def test_a_missing_extra_is_named(agent, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "runner.tools.mcp.session", raising=False)
    assert f"It needs the `mcp` extra. {install_hint('mcp')}" in agent.given(STDIO).error()[1]


@pytest.mark.parametrize(
    "fields",
    [{}, {"command": ["a"], "url": "http://a"}, {"command": ["a"], "headers": {}}, {"url": "http://a", "env": {}}],
)
def test_lint_wants_exactly_one_transport(project, agent, fields):
    agent.given({"type": "mcp", **fields})
    assert [rule for _, _, rule in project.findings()] == ["schema"]
