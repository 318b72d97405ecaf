import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from runner.core import installation
from runner.core.times import now
from runner.language import prices
from runner.language.prices import Model, Usage
from runner.models import clients
from tests.support.flows import ending, flow, node
from tests.support.news import feed, story
from tests.support.providers import CACHED, IN, OUT, SIGNATURE, THOUGHT, serve_providers

MODELS = {
    "anthropic": "anthropic:claude-haiku-4-5",
    "responses": "openai:gpt-5-codex",
    "azure": "azure_openai:o4-mini",
    "gemini": "google_genai:gemini-3-flash-preview",
    "bedrock": "bedrock:global.anthropic.claude-haiku-4-5-20251001-v1:0",
    "openrouter": "openrouter:anthropic/claude-haiku-4.5",
}
BUDGET = {"type": "enabled", "budget_tokens": 1024}
SENT = {
    "anthropic": {"max_tokens": 1777, "thinking": BUDGET},
    "responses": {"max_output_tokens": 1777, "reasoning": {"effort": "low"}, "store": False},
    "azure": {"max_completion_tokens": 1777, "reasoning_effort": "low"},
    "gemini": {
        "generationConfig": {"candidateCount": 1, "maxOutputTokens": 1777, "thinkingConfig": {"thinkingLevel": "LOW"}}
    },
    "bedrock": {"inferenceConfig": {"maxTokens": 1777}, "additionalModelRequestFields": {"thinking": BUDGET}},
    "openrouter": {"max_tokens": 1777, "reasoning": {"max_tokens": 1024}},
}
RULES = "Keep to the house style in all that you write. " * 450
each = pytest.mark.parametrize("provider", MODELS)


@pytest.fixture
def server():
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_"))]:
        del os.environ[name]
    os.environ.update(KEY="the-stand-in-key", AWS_REGION="us-east-1", AWS_EC2_METADATA_DISABLED="true")
    os.environ.update(AWS_CONFIG_FILE=os.devnull, AWS_SHARED_CREDENTIALS_FILE=os.devnull)
    with serve_providers() as made:
        yield made


def given(project, server, provider, alias=None, top=None, **fields):
    alias = {"model": MODELS.get(provider, provider), "base_url": server.url, "api_key": "${KEY}", **(alias or {})}
    project.write("cronograph.yaml", {"models": {"default": {key: value for key, value in alias.items() if value}}})
    project.workflow(flow("q -> a -> out", top, a=node("agent", **{"retries": 0, "max_tokens": 1777} | fields)))


@each
def test_the_limit_the_key_and_the_level_are_sent_and_usage_is_recorded(project, server, provider):
    given(project, server, provider, reasoning="low")
    record = project.run("Hello")
    (request,), (call,) = server.requests, record["calls"]
    assert {key: request.body.get(key) for key in SENT[provider]} == SENT[provider]
    assert "the-stand-in-key" in str(request.headers)
    assert ending(record) == ("succeeded", "A reply.")
    assert [call[f"{kind}_tokens"] for kind in ("input", "cached", "output", "reasoning")] == [IN, CACHED, OUT, THOUGHT]
    assert 0 < call["cost_usd"] < 0.01


@each
@pytest.mark.parametrize("status", [403, 429, 503])
def test_an_error_is_explained_and_the_client_does_not_try_again(project, server, provider, status):
    given(project, server, provider)
    server.reply = lambda request: {"status": status, "error": "Not today."}
    record = project.run("Hello", code=1)
    assert f"answered HTTP {status}" in record["error"]["message"] and "Not today" in record["error"]["message"]
    assert (len(server.requests), record["unanswered_calls"]) == (1, 0)


@each
def test_thinking_that_uses_up_the_limit_is_named(project, server, provider):
    given(project, server, provider)
    server.reply = lambda request: {"text": "", "cut": True}
    assert "cut off at 1,777 tokens. Thinking took 300" in project.run("Hello", code=1)["error"]["message"]


@pytest.mark.parametrize("provider", [name for name in MODELS if name != "azure"])
def test_thinking_goes_back_with_a_tools_result_also_from_a_stored_reply(project, server, provider):
    project.write("workflows/notes/a.md", "The bridge opens in March.")
    tools = {"tools": {"notes": {"type": "knowledge", "path": "notes"}}}
    given(project, server, provider, top=tools, reasoning="low", tools=["notes"], retries={"count": 1, "delay": "0s"})
    call = {"tool": "notes", "args": {"query": "bridge"}}
    turns = iter([call, {"status": 503}, call, {}])  # the second call has the id of the first
    server.reply = lambda request: next(turns)
    record = project.run("When?")
    assert (ending(record), len(record["calls"])) == (("succeeded", "A reply."), 3)
    assert [request.text.count(SIGNATURE) for request in server.requests] == [0, 1, 1, 2]
    assert ("/v8A" in server.requests[3].text) == (provider == "bedrock")
    assert server.requests[1].body == server.requests[2].body


def test_a_turn_that_is_cut_to_fit_keeps_its_thinking(project, server):
    project.write("workflows/notes/a.md", "The bridge opens in March.")
    tools = {"tools": {"notes": {"type": "knowledge", "path": "notes"}}}
    given(project, server, "anthropic", top=tools, reasoning="low", tools=["notes"], max_input_tokens=2000)
    blocks = [
        {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE},
        {"type": "text", "text": RULES},
        {"type": "tool_use", "id": "toolu_1", "name": "notes", "input": {"query": "bridge"}},
    ]
    usage = {"input_tokens": 9, "output_tokens": 9}
    turns = iter([{"body": {"role": "assistant", "content": blocks, "stop_reason": "tool_use", "usage": usage}}, {}])
    server.reply = lambda request: next(turns)
    project.run("When?")
    thought, said, call = server.requests[1].body["messages"][1]["content"]
    assert (thought, said["text"].endswith("[cut]"), call["id"]) == (blocks[0], True, "toolu_1")


@each
def test_options_are_sent_with_their_secrets_and_none_is_stored(project, server, provider):
    os.environ["TEAM_TOKEN"] = "a-secret-of-the-team"
    given(project, server, provider, {"options": {"metadata": {"team_token": "${TEAM_TOKEN}"}}})
    project.run("Hello")
    body = server.requests[0].body
    assert body.get("additionalModelRequestFields", body)["metadata"] == {"team_token": "a-secret-of-the-team"}
    assert b"a-secret-of-the-team" not in project.stored()


def test_reasoning_tokens_are_in_the_ledger_and_the_commands(project, server, either_database):
    given(project, server, "azure", {"reasoning": "high"})
    project.edit("workflows/w.yaml", "retries: 0", "reasoning: medium")
    run_id = project.run("Hello")["id"]
    assert server.requests[0].body["reasoning_effort"] == "medium"
    assert project.runs()[0]["reasoning_tokens"] == THOUGHT
    assert "500 (300 reasoning)" in project.cli(f"runs show {run_id}")


def test_a_bare_off_turns_thinking_off(project, server):
    given(project, server, "openai:gpt-5.1", {"reasoning": "high"})
    project.edit("cronograph.yaml", "high", "off")
    assert (project.run("Hello")["status"], server.requests[0].body["reasoning_effort"]) == ("succeeded", "none")


@pytest.mark.parametrize(
    ("model", "fields", "unsent", "words"),
    [
        ("anthropic", {"temperature": 0.2}, "temperature", "takes no `temperature`"),
        ("anthropic", {"max_tokens": 1000}, "budget_tokens", "only if `max_tokens` is over 1,024"),
        ("openai:gpt-4o-mini", {}, "reasoning", "has no known control"),
    ],
)
def test_what_a_model_rules_out_is_said_by_lint_and_by_the_run(project, server, model, fields, unsent, words):
    given(project, server, model, reasoning="high", **fields)
    assert [rule for _, _, rule in project.findings()] == ["reasoning"]
    record = project.run("Hello")
    assert (record["status"], unsent in server.requests[0].text) == ("degraded", False)
    assert words in record["warnings"][0]["message"]


@pytest.mark.parametrize(
    ("model", "refused", "status", "said", "paths"),
    [
        ("new", "/chat/completions", 404, "Only supported in v1/responses.", ["/chat/completions", "/responses"]),
        ("o3-pro", "/responses", 404, "Not Found", ["/responses", "/chat/completions"]),
    ],
)
def test_a_server_that_refuses_one_api_gets_the_other(project, server, model, refused, status, said, paths):
    given(project, server, f"openai:{model}", output_schema={"type": "object"})
    server.reply = lambda request: {"status": status, "error": said} if request.path == refused else {"text": "{}"}
    assert project.run("Hello")["status"] == "succeeded"
    assert [request.path for request in server.requests] == paths
    assert all("json_schema" in request.text and "1777" in request.text for request in server.requests)


@pytest.mark.parametrize(
    ("provider", "body", "words"),
    [
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, "refused to answer"),
        ("openrouter", {"error": {"code": 502, "message": "Upstream is down."}}, "HTTP 502: Upstream is down"),
        ("responses", {"status": "failed", "error": {"code": "server_error", "message": "Oh."}}, "HTTP 500: Oh"),
    ],
)
def test_a_failure_inside_a_reply_is_reported(project, server, provider, body, words):
    given(project, server, provider)
    server.reply = lambda request: {"body": body}
    assert words in project.run("Hello", code=1)["error"]["message"]


def test_bedrock_signs_with_access_keys(project, server):
    os.environ.update(AWS_ACCESS_KEY_ID="the-id", AWS_SECRET_ACCESS_KEY="the-access-key")
    given(project, server, "bedrock", {"api_key": None})
    project.run("Hello")
    assert server.requests[0].headers["Authorization"].startswith("AWS4-HMAC-SHA256 Credential=the-id/")


@pytest.mark.parametrize(
    ("version", "path"),
    [("", "/openai/v1/chat/completions"), ("1", "/openai/deployments/o4-mini/chat/completions?api-version=1")],
)
def test_azure_has_two_forms_of_address(project, server, version, path):
    os.environ["OPENAI_API_VERSION"] = version
    given(project, server, "azure")
    project.run("Hello")
    assert (server.requests[0].path, server.requests[0].headers["api-key"]) == (path, "the-stand-in-key")


@pytest.mark.parametrize(
    ("provider", "package"),
    [("gemini", "langchain-google-genai"), ("bedrock", "langchain-aws"), ("openrouter", "langchain-openrouter")],
)
def test_a_missing_extra_gives_the_command_that_adds_it(project, server, monkeypatch, provider, package):
    monkeypatch.setitem(sys.modules, package.replace("-", "_"), None)
    extras = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text())["project"]
    requires = [f"{one}; extra == '{provider}'" for one in extras["optional-dependencies"][provider]]
    installed = SimpleNamespace(requires=requires, read_text=lambda name: None)
    monkeypatch.setattr(installation, "metadata", SimpleNamespace(distribution=lambda name: installed))
    clients.chat_model.cache_clear()
    given(project, server, provider)
    assert package in project.run("Hello", code=1)["error"]["message"].partition("To add it, run: ")[2]


def fan_out(project, server, provider, tasks, edges="news -> each -> a -> all -> out", kind="agent", **fields):
    given(project, server, provider)
    server.shared_tokens = 5000
    stories = (story(f"Story {number}", text=f"Bridge {number} opens. " * 12) for number in range(tasks))
    project.write("workflows/a.json", feed("a", *stories))
    nodes = {"news": node("fetch", sources=[{"feed": "a.json"}]), "a": node(kind, **{"instructions": RULES} | fields)}
    nodes |= {"each": node("map"), "all": node("join")} if kind == "agent" else {}
    project.workflow(flow(edges, {"budget": 5}, **nodes))
    return project.run()


@pytest.mark.parametrize("provider", ["anthropic", "bedrock", "openrouter"])
def test_one_task_writes_the_cache_and_the_others_read_it(project, server, provider):
    record = fan_out(project, server, provider, 5)
    assert [request.cache for request in server.requests] == ["write"] + ["read"] * 4
    model = Model(*MODELS[provider].split(":", 1))
    plain = prices.cost(model, Usage(IN - CACHED + 5000, OUT), now())
    assert record["calls"][0]["cost_usd"] > plain > record["cost_usd"] / 5


def test_summarise_caches_its_instructions(project, server):
    fan_out(project, server, "anthropic", 3, "news -> a -> out", "summarise", max_input_tokens=16000)
    uses = [request.cache for request in server.requests]
    assert uses[0] == "write" and set(uses[1:]) == {"read"}


@pytest.mark.parametrize(
    ("tasks", "fields"),
    [
        (1, {}),
        (3, {"instructions": "Be brief."}),
        (3, {"instructions": "{{ value.title }} " + RULES}),
        (3, {"max_input_tokens": 7000}),
    ],
    ids=["one task", "too short", "different for each", "no room for the premium"],
)
def test_the_cache_is_not_used_where_it_could_cost_more(project, server, tasks, fields):
    fan_out(project, server, "anthropic", tasks, **fields)
    assert [request.cache for request in server.requests] == [None] * tasks


def test_the_ceiling_allows_for_a_cache_that_is_written_unasked():
    model = Model("openai", "gpt-5.6-terra")
    written = prices.cost(model, Usage(9000, 100, cache_write_tokens=9000), now())
    assert prices.highest_cost(model, 9000, 100) == written > prices.cost(model, Usage(9000, 100), now())
