import os

import openai
import pytest

from runner.base.prices import Model
from runner.engine.models.failures import explain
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
