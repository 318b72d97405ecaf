"""What a call reserves: one token a byte, or the provider's own count."""

import threading

import pytest

from runner.models import counting
from tests.lint.samples import lines, one_agent, write
from tests.support.billing import BILLED_FAULTS, SCRIPTS, alias, serve_billing
from tests.support.models import Answer

PROVIDERS = ["openai", "anthropic"]
CEILING = (2000 * 1 + 100 * 4) / 1e6


@pytest.fixture
def provider():
    with serve_billing() as server:
        yield server


def budgeted(project, name, usd, top=None, **fields):
    fields = {"max_input_tokens": 2000, "max_tokens": 100, "retries": {"count": 9, "delay": "0s"}, **fields}
    settings = lines(models={"default": alias("cheap", name)})
    write(project, {"cronograph.yaml": settings, "w": one_agent({"budget": usd, **(top or {})}, **fields)})


@pytest.mark.parametrize("name", PROVIDERS)
def test_english_at_the_limit_fits_a_budget_of_its_ceiling(project, provider, name):
    budgeted(project, name, CEILING, instructions="Be brief.")
    provider.bytes_a_token = 4
    assert project.run(SCRIPTS["english"] * 500)["answer"] == "A reply."
    assert (len(provider.counted), len(provider.bill)) == (1, 1)
    assert "Be brief." in str(provider.counted[0])


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_count_takes_in_tools_and_their_results(project, provider, name):
    budgeted(project, name, 1.5 * CEILING, {"tools": {"t": {"type": "workflows"}}}, tools=["t"])
    provider.bytes_a_token, counts = 4, []
    provider.count = lambda tokens: counts.append(tokens) or (200, {"input_tokens": tokens})

    def answer(request):
        tool = request["tools"][0]
        return Answer(tool=tool.get("function", tool)["name"]) if len(provider.bill) == 1 else "Done."

    provider.answer = answer
    record = project.run(SCRIPTS["english"] * 60)
    assert record["answer"] == "Done."
    assert counts == [call["input_tokens"] for call in record["calls"]]


@pytest.mark.parametrize("script", sorted(SCRIPTS))
def test_no_script_overspends_a_budget(project, provider, script):
    budgeted(project, "openai", 0.8 * CEILING)
    assert project.run(SCRIPTS[script] * 2000, code=1)["error"]["kind"] == "budget"
    assert (len(provider.counted), provider.bill) == (1, [])


@pytest.mark.parametrize(("usd", "code"), [(1, 0), (0.0001, 1)])
def test_no_count_is_asked_for_if_the_bound_fits_or_the_output_alone_does_not(project, provider, usd, code):
    budgeted(project, "openai", usd)
    project.run(SCRIPTS["english"] * 500, code=code)
    assert provider.counted == []


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize(
    "reply", [(404, {}), (429, {}), (200, {}), (200, {"input_tokens": 0}), (200, {"input_tokens": "few"})]
)
def test_the_bound_stands_if_the_count_fails(project, provider, name, reply):
    budgeted(project, name, CEILING)
    provider.count = lambda tokens: reply
    assert project.run(SCRIPTS["english"] * 500, code=1)["error"]["kind"] == "budget"
    assert (len(provider.counted), provider.bill) == (1, [])


def test_the_bound_stands_if_the_count_never_comes(project, provider, monkeypatch):
    monkeypatch.setattr(counting, "_SECONDS", 0.2)
    budgeted(project, "openai", CEILING)
    over = threading.Event()
    provider.count = lambda tokens: over.wait(30) and (200, {"input_tokens": 1})
    assert project.run(SCRIPTS["english"] * 500, code=1)["error"]["kind"] == "budget"
    over.set()


@pytest.mark.parametrize("fault", [*(fault for fault in BILLED_FAULTS if fault != "garbled"), "silent"])
def test_calls_with_no_reply_use_up_a_budget(project, provider, fault):
    budgeted(project, "openai", 0.001, **({"timeout": "1s"} if fault == "silent" else {}))
    provider.fault = lambda request: fault
    assert project.run("Hello", code=1)["error"]["kind"] == "budget"
    assert 0 < sum(provider.bill) <= 0.001
