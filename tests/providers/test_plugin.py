import sys

import pytest

from runner.kinds.builtin import BUILTIN
from runner.kinds.conformance import fault_of
from runner.kinds.registry import Registry
from runner.language.prices import Model, highest_cost
from tests.support.flows import flow
from tests.support.plugins import install  # noqa: F401 - a fixture

ACME = """
    class Acme(Provider):
        name = "acme"

        def chat_model(self, model, **options):
            from langchain_openai import ChatOpenAI

            return ChatOpenAI(model=model, **options)
"""


@pytest.fixture
def acme(request, project, model):
    def set_up(source=ACME, plugins=("acme",), **alias):
        request.getfixturevalue("install")(source, providers={"acme": "Acme"})
        default = {"model": "acme:big", "base_url": f"{model.url}/v1", "api_key": "${ACME_KEY}", **alias}
        project.write("cronograph.yaml", {"plugins": list(plugins), "models": {"default": default}})
        project.write(".env", "ACME_KEY=the-acme-key\n")
        project.workflow(flow("q -> a -> out"))

    return set_up


def test_a_plugin_provider_is_linted_priced_through_an_alias_and_run(project, model, acme):
    acme(price={"input": 2, "output": 10})
    assert project.findings() == []
    record = project.run("Hello")
    (call,) = record["calls"]
    assert call["model"] == "acme:big"
    assert call["cost_usd"] == pytest.approx((2 * call["input_tokens"] + 10 * call["output_tokens"]) / 1e6)
    assert call["cost_usd"] > 0
    assert (model.requests[0]["model"], model.headers[0]["Authorization"]) == ("big", "Bearer the-acme-key")
    assert model.requests[0]["max_completion_tokens"] > 0


@pytest.mark.parametrize(("free", "usd"), [(True, 0), (False, None)])
def test_with_no_price_it_is_free_only_if_it_says_so(project, acme, free, usd):
    acme(f"{ACME}\n        free = {free}\n")
    assert project.run("Hello")["cost_usd"] == usd


def test_a_plugin_that_is_not_named_is_refused_and_never_imported(project, acme):
    acme(plugins=())
    assert [rule for _, _, rule in project.findings()] == ["unknown-model"]
    assert "acme" not in sys.modules


def test_a_plugin_that_another_repo_has_loaded_is_still_refused(project, model, acme):
    acme(plugins=(), model="openai:m")
    assert "acme" in Registry(["acme"]).kinds("providers")
    project.cli("run w Hello --model acme:big", code=2)
    assert "There is no model provider 'acme'." in project.said()
    assert model.requests == []


def test_a_provider_with_no_chat_model_is_reported(project, acme):
    acme("class Acme(Provider): name = 'acme'")
    assert "has no method `chat_model`" in project.cli("lint", code=1)


def test_a_model_that_cannot_call_tools_says_so(project, acme):
    acme("""
        class Acme(Provider):
            name = "acme"

            def chat_model(self, model, **options):
                from langchain_core.language_models import ParrotFakeChatModel

                return ParrotFakeChatModel()
    """)
    project.workflow("""
        tools: {others: {type: workflows}}
        nodes: {q: {type: input}, a: {type: agent, tools: [others]}, out: {type: output}}
        edges: [q -> a -> out]
    """)
    assert "acme:big cannot call tools." in project.run("Hello", code=1)["error"]["message"]


def test_a_stored_provider_that_is_not_loaded_counts_as_paid_with_no_price():
    assert (Model("gone", "m").free, highest_cost(Model("gone", "m"), 1, 1)) == (False, None)


def test_the_built_in_providers_pass_the_checks_that_a_plugin_must():
    kinds = Registry().kinds("providers")
    assert {name: fault_of(kinds[name], "providers", name, {}) for name in kinds} == dict.fromkeys(BUILTIN["providers"])
