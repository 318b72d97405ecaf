import os

import openai
import pytest

from runner.language.prices import Model
from runner.models.failures import explain
from tests.support.models import Answer
from tests.support.web import Reply, refusing_url, serve

BOTH = pytest.mark.parametrize("provider", ["openai", "anthropic"])


@pytest.fixture(autouse=True)
def workflow(project):
    project.workflow("""
        nodes: {q: {type: input}, a: {type: agent, retries: {count: 2, delay: 0s}}, out: {type: output}}
        edges: [q -> a -> out]
    """)


def failure(project, provider, url=None):
    if url:
        os.environ.update(OPENAI_BASE_URL=url, ANTHROPIC_BASE_URL=url, OLLAMA_HOST=url)
    record = project.run("Hello", "--model", f"{provider}:m", code=1)
    assert (record["status"], record["error"]["kind"], record["calls"]) == ("failed", "model", [])
    return record["error"]["message"]


@BOTH
@pytest.mark.parametrize(
    ("status", "tries"), [(400, 1), (401, 1), (404, 1), (409, 1), (408, 3), (429, 3), (500, 3), (529, 3)]
)
def test_only_a_passing_failure_is_tried_again(project, model, provider, status, tries):
    model.answer = lambda prompt: Answer(status=status, error="No luck.")
    assert failure(project, provider).startswith(f"{provider}:m answered HTTP {status}: No luck.")
    assert len(model.requests) == tries


@BOTH
@pytest.mark.parametrize("sent", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"])
def test_a_lost_connection_is_tried_again(project, provider, sent):
    with serve({"*": Reply(sent, status=None)}) as site:
        assert failure(project, provider, site.url) == f"The connection to {provider}:m was lost."
    assert len(site.requests) == 3


@BOTH
def test_a_page_in_place_of_a_reply_is_not_tried_again(project, provider):
    with serve({"*": Reply("<html>Sign in</html>", headers={"Content-Type": "text/html"})}) as site:
        message = failure(project, provider, site.url)
    assert message.startswith(f"{provider}:m gave no usable reply")
    assert message.endswith("Check the base URL.")
    assert len(site.requests) == 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("provider", "hint"),
    [
        ("openai", "Check the network and the base URL."),
        ("anthropic", "Check the network and the base URL."),
        ("ollama", "Is Ollama running?"),
    ],
)
def test_an_unreachable_provider(project, provider, hint):
    with refusing_url() as url:
        assert failure(project, provider, url) == f"{provider}:m could not be reached. {hint}"


def test_an_earlier_refusal_is_not_blamed_for_the_next_requests_failure():
    replies = [Reply(status=429, headers={"Retry-After": "7"}), Reply(status=None)]
    with serve({"*": replies}) as site, openai.OpenAI(base_url=site.url, api_key="none", max_retries=0) as client:
        try:
            client.models.list()
        except openai.RateLimitError:
            with pytest.raises(openai.APIConnectionError) as lost:
                client.models.list()
    refusal = lost.value
    while refusal.__context__:
        refusal = refusal.__context__
    assert explain(Model("openai", "m"), refusal).retry_after == 7
    assert str(explain(Model("openai", "m"), lost.value)) == "The connection to openai:m was lost."


@pytest.mark.parametrize(
    ("provider", "status", "said", "fields", "hint"),
    [
        ("openai", 429, "Over quota.", {"type": "insufficient_quota"}, "Add credit"),
        ("openai", 429, "No.", {"code": "credit_balance_exhausted"}, "Add credit"),
        ("openai", 429, "No.", {"code": "project_spend_limit_exceeded"}, "Add credit"),
        ("openai", 402, "No.", {}, "Add credit"),
        ("openai", 429, "Request too large for m on tokens per min (TPM).", {}, "Lower `max_input_tokens`"),
        ("openai", 400, "No.", {"code": "context_length_exceeded"}, "Lower `max_input_tokens`"),
        ("openai", 400, "Unsupported value.", {"param": "temperature"}, "`temperature`"),
        ("openai", 403, "Country, region, or territory not supported", {}, "this machine's"),
        ("anthropic", 400, "Your credit balance is too low.", {}, "Add credit"),
        ("anthropic", 400, "You have reached your specified workspace API usage limits.", {}, "Add credit"),
        ("anthropic", 429, "No.", {"details": {"error_code": "enforced_spend_limit_reached"}}, "Add credit"),
        ("anthropic", 400, "prompt is too long: 9 tokens > 8 maximum", {}, "Lower `max_input_tokens`"),
        ("anthropic", 413, "No.", {}, "Lower `max_input_tokens`"),
        ("ollama", 404, "model 'm' not found", {}, "ollama pull m"),
    ],
)
def test_a_refusal_that_waiting_cannot_mend_has_its_hint(project, model, provider, status, said, fields, hint):
    os.environ["OLLAMA_HOST"] = model.url
    model.answer = lambda prompt: Answer(status=status, error=said, error_fields=fields)
    assert hint in failure(project, provider)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (429, "You exceeded your current quota, please check your plan and billing details."),
        (429, "Rate limit reached for m. Add a payment method on the billing page to raise it."),
        (498, "No capacity."),
        (529, "Overloaded"),
    ],
)
def test_a_passing_refusal_is_tried_again_even_if_it_speaks_of_money(project, model, status, said):
    model.answer = lambda prompt: Answer(status=status, error=said)
    assert "Add credit" not in failure(project, "openai")
    assert len(model.requests) == 3


@pytest.mark.parametrize("fields", [{"code": 503}, {"response": {"ResponseMetadata": {"HTTPStatusCode": 503}}}])
def test_a_status_is_found_where_googles_and_awss_clients_keep_it(fields):
    error = Exception("Busy")
    vars(error).update(fields)
    found = explain(Model("bedrock", "m"), error)
    assert (found.message, found.transient, found.maybe_billed) == ("bedrock:m answered HTTP 503: Busy.", True, False)


def test_an_error_inside_a_reply_of_200_counts_as_its_own_status(project):
    body = '{"error": {"code": 502, "message": "The upstream is down."}}'
    with serve({"*": Reply(body, headers={"Content-Type": "application/json"})}) as site:
        assert failure(project, "openai", site.url).startswith("openai:m answered HTTP 502: The upstream is down.")
    assert len(site.requests) == 3
