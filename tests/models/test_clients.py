import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from langchain_openai import ChatOpenAI

from runner.core.environment import in_this_repo
from runner.core.errors import RunError
from runner.language.prices import Model
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.models import clients
from runner.runs.execute import Options
from runner.runs.manual import run_workflow
from runner.security.secrets import load_environment
from tests.support.flows import flow
from tests.support.models import Answer
from tests.support.project import until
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
        {
            "node": "a",
            "model": name,
            "cached_tokens": cached,
            "reasoning_tokens": 0,
            "batched": False,
            "seconds": 0,
            **spent,
        }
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
    model.answer = lambda prompt: Answer(usage=(1000, 500))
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


def limits(model):
    return [[key for key in ("max_tokens", "max_completion_tokens") if one.get(key) == 77] for one in model.requests]


def test_a_server_of_ones_own_is_sent_the_limit_under_both_names(project, model):
    project.run("Hello", "--model", "openai:m")
    del os.environ["OPENAI_BASE_URL"]
    project.write("cronograph.yaml", {"models": {"default": {"model": "openai:m", "base_url": f"{model.url}/v1"}}})
    project.run("Hello")
    assert limits(model) == [["max_tokens", "max_completion_tokens"]] * 2


@pytest.mark.parametrize(
    ("taken", "status", "said"),
    [
        ("max_completion_tokens", 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("max_tokens", 422, "Extra inputs are not permitted: max_completion_tokens"),
        ("max_tokens", 400, "max_tokens and max_completion_tokens cannot be set at the same time"),
    ],
)
def test_a_server_that_refuses_one_name_gets_the_other_from_then_on(project, model, taken, status, said):
    model.answer = lambda prompt: "Hi" if limits(model)[-1] == [taken] else Answer(status=status, error=said)
    record = project.run("Hello", "--model", "openai:m")
    assert (record["answer"], len(record["calls"]), record["unanswered_calls"]) == ("Hi", 1, 0)
    model.requests.clear()
    project.run("Hello", "--model", "openai:m")
    assert limits(model) == [[taken]]


@pytest.mark.parametrize(("said", "tries"), [("max_tokens is too large: 77.", 1), ("Unknown: max_tokens.", 3)])
def test_no_request_goes_without_a_limit(project, model, said, tries):
    model.answer = lambda prompt: Answer(status=400, error=said)
    assert said in project.run("Hello", "--model", "openai:m", code=1)["error"]["message"]
    assert list(map(bool, limits(model))) == [True] * tries


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_call_that_is_given_up_closes_its_connection_and_no_other(project, model, provider):
    project.workflow(flow("q -> a -> out"), "patient")
    project.edit("workflows/w.yaml", "max_tokens: 77", "retries: 0")
    model.answer = lambda prompt: Answer(hold=True) if "Hold" in prompt else until(lambda: model.hung_up) and "Fine."
    state, cancelled = State(project.root), threading.Event()

    def run(name, text, **options):
        return run_workflow(state, Repo(project.root), name, {"text": text}, Options(f"{provider}:m", **options))

    with ThreadPoolExecutor() as pool:
        held = pool.submit(run, "w", "Hold", cancelled=cancelled)
        until(lambda: model.requests)
        other = pool.submit(run, "patient", "Wait")
        until(lambda: len(model.requests) == 2)
        cancelled.set()
    assert (held.result().status, held.result().unanswered_calls, other.result().answer) == ("cancelled", 1, "Fine.")


def test_a_run_that_times_out_closes_its_calls_connection(project, model):
    project.run("Hello", "--model", "openai:m")  # loads the provider's package
    project.edit("workflows/w.yaml", "nodes", "timeout: 2s\nnodes")
    model.answer = lambda prompt: Answer(hold=True)
    assert project.run("Hello", "--model", "openai:m", code=1)["error"]["kind"] == "timeout"
    assert len(until(lambda: model.hung_up)) == 1


@pytest.mark.parametrize("provider", ["openai", "anthropic", "groq"])
def test_a_key_that_changes_in_dotenv_is_used_by_the_next_run(project, model, monkeypatch, provider):
    def groq(model, api_key, **_):
        return ChatOpenAI(model=model, api_key=api_key, base_url=os.environ["OPENAI_BASE_URL"])

    monkeypatch.setitem(sys.modules, "langchain_groq", SimpleNamespace(ChatGroq=groq))
    variable = f"{provider.upper()}_API_KEY"
    os.environ.pop(variable, None)
    for key in ("the-old-key", "the-new-key"):
        project.write(".env", f"{variable}={key}\n")
        project.run("Hello", "--model", f"{provider}:rotated")
        assert key in str(model.headers[-1])


def test_azures_variables_in_dotenv_are_passed_to_its_client(project, model):
    for key in ("the-old-key", "the-new-key"):
        project.write(".env", f"AZURE_OPENAI_API_KEY={key}\nAZURE_OPENAI_ENDPOINT={model.url}\nOPENAI_API_VERSION=1\n")
        project.run("Hello", "--model", "azure_openai:m")
        assert key in str(model.headers[-1])
    assert limits(model) == [["max_completion_tokens"]] * 2


def test_two_repos_that_run_at_once_each_send_their_own_key(project, model, tmp_path_factory):
    del os.environ["OPENAI_API_KEY"]
    roots = {key: tmp_path_factory.mktemp("repo") for key in ("the-first-key", "the-other-key")}
    both = threading.Barrier(2, timeout=60)
    model.answer = lambda prompt: (both.wait(), json.loads(prompt)[1][-1]["content"])[1]

    def run(key):
        root = roots[key]
        (root / "workflows").mkdir()
        (root / "workflows/w.yaml").write_text(json.dumps(flow("q -> a -> b -> out", {"model": "openai:m"})))
        (root / ".env").write_text(f"OPENAI_API_KEY={key}\n")
        return run_workflow(State(root), Repo(root), "w", {"text": key[4:9]}, Options()).status

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(run, "the-first-key")
        until(lambda: model.requests)
        assert (run("the-other-key"), first.result()) == ("succeeded", "succeeded")
    sent = [
        (request["messages"][-1]["content"], headers["Authorization"])
        for request, headers in zip(model.requests, model.headers, strict=True)
    ]
    assert sorted(sent) == [("first", "Bearer the-first-key")] * 2 + [("other", "Bearer the-other-key")] * 2


def test_what_a_repo_does_not_set_is_not_taken_from_another_repo(project, model, tmp_path_factory):
    del os.environ["ANTHROPIC_BASE_URL"]
    other = tmp_path_factory.mktemp("other")
    (other / ".env").write_text(f"ANTHROPIC_BASE_URL={model.url}\nGROQ_API_KEY=the-other-key\nOPENAI_ORG_ID=org-2\n")
    load_environment(project.root)
    in_this_repo(load_environment)(other)

    def chat(provider):
        return clients.chat_model(Model(provider, "m"), clients.access(Model(provider, "m")), 7, None, 60)

    assert chat("anthropic").anthropic_api_url == "https://api.anthropic.com"
    chat("openai").invoke("Hello")
    assert "OpenAI-Organization" not in model.headers[0]
    with pytest.raises(RunError, match="GROQ_API_KEY is not set"):
        chat("groq")


def test_the_organization_in_dotenv_is_sent(project, model):
    project.write(".env", "OPENAI_ORG_ID=org-1\nOPENAI_PROJECT_ID=proj-1\n")
    project.run("Hello", "--model", "openai:m")
    assert (model.headers[0]["OpenAI-Organization"], model.headers[0]["OpenAI-Project"]) == ("org-1", "proj-1")
