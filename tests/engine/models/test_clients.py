import json
import os
import sys
from importlib.util import find_spec

import pytest

from tests.support.models import Answer
from tests.support.web import Reply, serve


@pytest.fixture(autouse=True)
def workflow(project):
    project.workflow("""
        nodes: {q: {type: input}, a: {type: agent, instructions: Be brief., max_tokens: 77}, out: {type: output}}
        edges: [q -> a -> out]
    """)


@pytest.mark.parametrize(
    ("name", "usage", "cached", "usd"),
    [
        ("anthropic:claude-haiku-4-5", (1000, 500), 0, 0.0035),
        ("anthropic:claude-haiku-4-5", (9000, 500), 8000, 0.0043),
        ("openai:gpt-5-mini", (10_000, 2000), 8000, 0.0047),
        ("openai:no-such-model", (1000, 500), 0, None),
        ("anthropic:no-such-model", (1000, 500), 0, None),
    ],
)
def test_a_call_is_recorded_with_its_tokens_and_price(project, model, name, usage, cached, usd):
    model.answer = lambda prompt: Answer(usage=usage, cached=cached)
    record = project.run("Hello", "--model", name)
    spent = {"input_tokens": usage[0], "output_tokens": usage[1], "cost_usd": pytest.approx(usd)}
    assert [call | {"seconds": 0} for call in record["calls"]] == [
        {"node": "a", "model": name, "cached_tokens": cached, "seconds": 0, **spent}
    ]
    assert {key: record[key] for key in spent} == spent
    (request,) = model.requests
    assert (request["model"], request.get("max_tokens") or request["max_completion_tokens"]) == (name.split(":")[1], 77)


def test_cache_writes_are_priced_by_how_long_they_last(project, model):
    usage = {"input_tokens": 1000, "output_tokens": 500, "cache_read_input_tokens": 8000}
    usage["cache_creation_input_tokens"] = 3000
    usage["cache_creation"] = {"ephemeral_5m_input_tokens": 2000, "ephemeral_1h_input_tokens": 1000}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "usage": usage}
    message |= {"content": [{"type": "text", "text": "Hi"}], "stop_reason": "end_turn"}
    with serve({"*": Reply(json.dumps(message), headers={"Content-Type": "application/json"})}) as site:
        os.environ["ANTHROPIC_BASE_URL"] = site.url
        record = project.run("Hello", "--model", "anthropic:claude-haiku-4-5")
    assert (record["input_tokens"], record["cost_usd"]) == (12_000, pytest.approx(0.0088))


@pytest.mark.parametrize("usage", [None, (0, 0)])
def test_a_reply_that_counts_no_tokens_has_an_unknown_cost(project, model, usage):
    model.answer = lambda prompt: Answer(usage=usage)
    record = project.run("Hello", "--model", "openai:gpt-5-mini")
    assert (record["answer"], record["cost_usd"]) == ("A reply.", None)


def test_a_scripted_reply_is_free_unless_it_gives_usage(project):
    assert project.run("Hello", "--model", "openai:gpt-5-mini", replies={"a": ["Hi"]})["cost_usd"] == 0


def test_an_alias_has_its_own_url_and_price_and_needs_no_key(project, model):
    del os.environ["OPENAI_API_KEY"], os.environ["OPENAI_BASE_URL"]
    own = {"model": "openai:gpt-5-mini", "base_url": f"{model.url}/v1", "price": {"input": 10, "output": 20}}
    project.write("cronograph.yaml", {"models": {"default": "own", "own": own}})
    assert project.run("Hello")["cost_usd"] == pytest.approx(0.02)


@pytest.mark.parametrize("form", ["127.0.0.1:{}", "http://127.0.0.1:{}/", "http://127.0.0.1:{}/v1"])
def test_ollama_is_free_and_is_not_sent_the_openai_key(project, model, form):
    os.environ["OLLAMA_HOST"] = form.format(model.server_port)
    record = project.run("Hello", "--model", "ollama:llama3.2:3b")
    assert (record["answer"], record["cost_usd"], record["input_tokens"]) == ("A reply.", 0, 1000)
    assert (model.requests[0]["model"], model.requests[0]["max_tokens"]) == ("llama3.2:3b", 77)
    assert model.headers[0]["Authorization"] == "Bearer none"


def test_the_flag_wins_over_the_variable_the_node_the_workflow_and_the_default(project, model):
    project.write("cronograph.yaml", "models: {default: 'openai:default'}")
    project.run()
    project.edit("workflows/w.yaml", "nodes:", "model: openai:workflow\nnodes:")
    project.run()
    project.edit("workflows/w.yaml", "type: agent", "type: agent, model: 'openai:node'")
    project.run()
    os.environ["CRONOGRAPH_MODEL"] = "openai:variable"
    project.run()
    project.run(None, "--model", "openai:flag")
    assert [request["model"] for request in model.requests] == ["default", "workflow", "node", "variable", "flag"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_missing_key_is_named(project, provider):
    message = f"{provider}:m needs a key, and {provider.upper()}_API_KEY is not set."
    assert project.run("Hello", "--model", f"{provider}:m", code=1)["error"]["message"].startswith(message)


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("OPENAI_API_KEY", "“curly-quoted”", "holds a character that no key has"),
        ("OPENAI_BASE_URL", "127.0.0.1/v1", "does not start with http:// or https://"),
    ],
)
def test_a_mistyped_key_or_url_is_not_taken_for_a_network_fault(project, model, variable, value, words):
    os.environ[variable] = value
    assert words in project.run("Hello", "--model", "openai:m", code=1)["error"]["message"]
    assert model.requests == []


@pytest.mark.skipif(find_spec("langchain_groq"), reason="the provider is installed")
def test_a_provider_that_is_not_installed_is_named_with_its_package(project):
    message = project.run("Hello", "--model", "groq:m", code=1)["error"]["message"]
    assert message.startswith("The provider 'groq' is not installed.")
    assert message.endswith(" langchain-groq") and sys.executable in message
