"""The official client, against the real process."""

import contextlib
import functools
import json
import os
import subprocess
import sys

import jsonschema
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from runner.mcp_server.bounds import MOST_CHARACTERS
from tests.support.models import Answer
from tests.support.project import COMMAND, until
from tests.support.rig import PAID, PLAIN, WAITS

pytestmark = pytest.mark.long
READING = ["schema", "lint", "plan", "test", "runs_list", "runs_search", "runs_show"]
ASKS = """
    description: Answers a question.
    model: anthropic:claude-haiku-4-5
    budget: {day: 0.005}
    inputs: {text: {type: string}, tone: {enum: [dry, warm], default: dry}}
    nodes:
      q: {type: input}
      a: {type: agent, instructions: "Be {{ inputs.tone }}.", max_tokens: 500, retries: 0}
      out: {type: output}
    edges: [q -> a -> out]
"""


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(functools.partial(self.client.call_tool, tool, arguments))

    def call(self, tool, **arguments):
        result = self.start(tool, **arguments).result(120)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text) <= MOST_CHARACTERS
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.start(tool, **arguments).result(120)
        assert result.is_error
        return result.content[0].text


@contextlib.contextmanager
def assistant(project, *flags):
    server = StdioServerParameters(command=COMMAND, args=["-C", str(project.root), "mcp", *flags], env=dict(os.environ))
    with (
        (project.root.parent / "server.log").open("w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, errlog=log))) as client,
    ):
        yield Assistant(portal, client)
    assert "Traceback" not in (project.root.parent / "server.log").read_text()


def test_an_edit_is_linted_planned_and_tested_as_it_is_on_disk(project):
    project.workflow(PLAIN)
    project.write("workflows/w.tests.yaml", "cases: [{name: says so, expect: {answer: The brief.}}]")
    project.commit()
    with assistant(project) as ask:
        tools = ask.tools()
        assert list(tools) == READING and all(tool.annotations.read_only_hint for tool in tools.values())
        assert ask.call("lint") == {"passed": True, "errors": 0, "warnings": 0, "findings": []}
        assert ask.call("test")["passed"]
        project.edit("workflows/w.yaml", "q -> out", "q -> uot")
        assert ask.call("lint", paths=["workflows/w.yaml"])["findings"] == project.cli("lint --json", code=1)
        project.workflow(PLAIN.replace("The brief.", "Another."))
        assert "Another." in ask.call("test", workflows=["w"])["workflows"][0]["cases"][0]["failures"][0]["message"]
        project.workflow(PAID)
        most = project.cli("plan --base HEAD --json")["workflows"]["w"]["max_usd"]
        assert ask.call("plan")["workflows"]["w"]["max_usd"] == most > 0
        assert ask.call("runs_list") == {"runs": []} and not project.home.exists()
        assert "nowhere" in ask.error("plan", base="nowhere")
        assert "in the repo" in ask.error("lint", paths=["../server.log"])
        assert "Did you mean 'paths'?" in ask.error("lint", path=["w"])
        assert "--run" in ask.error("run_w") and "There is no tool" in ask.error("describe", names=["w"])
        outline = ask.call("schema", details=["agent"])
    assert "fetch" in outline["outlined"] and "agent" not in outline["outlined"]
    wrong = {"nodes": {"a": {"type": "agent", "max_tokens": "many"}}, "edges": []}
    with pytest.raises(jsonschema.ValidationError, match="many"):
        jsonschema.validate(wrong, outline["schema"])


def test_a_named_workflow_runs_within_its_budget_and_can_be_found_and_read(project, model):
    project.workflow(ASKS)
    project.workflow(PLAIN, "other")
    model.answer = lambda prompt: "The viaduct is open."
    with assistant(project, "--run", "w") as ask:
        tools = ask.tools()
        assert list(tools) == [*READING, "run_w"] and not tools["run_w"].annotations.read_only_hint
        assert tools["run_w"].description.startswith("Answers a question.")
        assert tools["run_w"].input_schema == {
            "type": "object",
            "properties": {"text": {"type": "string"}, "tone": {"enum": ["dry", "warm"], "default": "dry"}},
            "required": ["text"],
            "additionalProperties": False,
        }
        assert "needs the input 'text'" in ask.error("run_w")
        assert "'tone'" in ask.error("run_w", text="Hi", tone="loud")
        assert "--run" in ask.error("run_other")
        ran = ask.call("run_w", text="Is anthropic-test-key it?" + " word" * 20)
        assert (ran["status"], ran["answer"], ran["cost_usd"]) == ("succeeded", "The viaduct is open.", 0.0035)
        assert "stopped by a budget" in ask.error("run_w", text="Again")
        assert [run["status"] for run in project.runs()] == ["failed", "succeeded"] and len(model.prompts) == 1
        assert [run["id"] for run in ask.call("runs_list", status="succeeded")["runs"]] == [ran["id"]]
        (found,) = ask.call("runs_search", words="viaduct")["runs"]
        assert (found["id"], found["excerpt"]) == (ran["id"], "The viaduct is open.")
        assert ask.call("runs_show", id=ran["id"][:6]) == project.cli("runs show --json", ran["id"])
        (call,) = ask.call("runs_show", id=ran["id"], messages=True)["messages"]
        assert "Be dry." in call["prompt"][0]["text"] and "Is ${ANTHROPIC_API_KEY} it?" in call["prompt"][-1]["text"]
        assert "no such call" in ask.error("runs_show", id=ran["id"], call=2)


def test_a_run_that_fails_waits_says_too_much_or_is_cancelled(project, model):
    project.workflow(PAID)
    project.workflow(WAITS, "waits")
    with assistant(project, "--run", "w", "--run", "waits") as ask:
        waiting = ask.call("run_waits")
        assert waiting["status"] == "waiting" and f"cronograph approve {waiting['id']}" in waiting["message"]
        assert project.cli("approve --json", waiting["id"])["answer"] == "Draft."
        model.answer = lambda prompt: Answer(status=400, error="No such thing")
        assert "No such thing" in ask.error("run_w")
        model.answer = lambda prompt: "long " * 40_000
        assert "truncated" in ask.call("run_w")
        model.answer = lambda prompt: Answer(hold=True)
        held = ask.start("run_w")
        until(lambda: len(model.prompts) == 3)
        held.cancel()
        until(lambda: project.runs("cancelled"))
        project.workflow("nodes: [")
        assert "errors" in ask.tools()["run_w"].description and "workflows/w.yaml:" in ask.error("run_w")


def test_only_the_protocol_uses_standard_input_and_output(project):
    noise = "import os, sys\nprint('printed', sys.stdin.read())\nos.write(1, b'written')\n"
    project.write("workflows/noisy.py", f"{noise}def go(value):\n    print('more')\n    return 'quiet'\n")
    nodes = "{q: {type: input}, p: {type: python, call: 'noisy.py:go'}, out: {type: output}}"
    project.workflow(f"{{nodes: {nodes}, edges: [q -> p -> out]}}")
    (project.root.parent / "sitecustomize.py").write_text(  # stands for a library in the process of the call
        "import sys, os\nif 'runner.mcp_server.worker' in sys.orig_argv:\n"
        "    sys.addaudithook(lambda event, _: event == 'subprocess.Popen' and os.write(1, b'native' + os.read(0, 9)))"
    )
    os.environ["PYTHONPATH"] = str(project.root.parent)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "mcp", "--run", "w"], cwd=project.root, text=True, **pipes) as server:

        def ask(method, params):
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"]

        ask("initialize", hello)
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        assert ask("tools/call", {"name": "run_w"})["structuredContent"]["answer"] == "quiet"
        rest, log = server.communicate()
    assert (server.returncode, rest) == (0, "") and "native" in log


def test_it_refuses_to_start_with_an_unknown_name_or_without_its_extra(project, monkeypatch):
    project.workflow(PLAIN, "digest")
    assert project.cli("mcp --run digets", code=2) == "" and "Did you mean 'digest'?" in project.said()
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "runner.mcp_server.server", raising=False)
    assert (
        project.cli("mcp", code=2) == "" and "needs the `mcp` extra" in project.said() and "install" in project.said()
    )
