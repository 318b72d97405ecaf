import json
import os

import pytest

from tests.support.web import Reply, refusing_url, serve

FEED = "<rss version='2.0'><channel><title>A</title><item><title>Ferry</title></item></channel></rss>"
MODELS = json.dumps({"data": [{"id": "gpt-4o-mini"}, {"id": "claude-haiku-4-5-20251001"}]})


@pytest.fixture
def site(project):
    with serve({"/feed": FEED, "/v1/models": MODELS, "/hook/a-token-that-stays-hidden": "{}"}) as site:
        os.environ.update(OPENAI_BASE_URL=f"{site.url}/v1", OPENAI_API_KEY="a-key-that-stays-hidden")
        os.environ.update(ANTHROPIC_BASE_URL=site.url, ANTHROPIC_API_KEY="another-hidden-key")
        os.environ["HOOK"] = f"{site.url}/hook/a-token-that-stays-hidden"
        project.workflow("""
            model: openai:gpt-4o-mini
            inputs: {feed: {type: string}}
            nodes:
              news: {type: fetch, new_only: true, sources: [{name: harbour, feed: "{{ inputs.feed }}"}]}
              draft: {type: agent}
              polish: {type: agent, model: "anthropic:claude-haiku-4-5"}
              out: {type: output}
            edges: [news -> draft -> polish -> out]
        """)
        schedule = {"workflow": "w", "every": "1d", "inputs": {"feed": f"{site.url}/feed"}}
        targets = {"deliver": [{"file": "briefs/{{ run.date }}.md"}], "alert": [{"webhook": "${HOOK}"}]}
        project.write("schedules/s.yaml", schedule | targets)
        project.commit()
        yield site


def problems(project, code):
    results = project.cli("doctor --json", code=code)
    assert "stays-hidden" not in project.said()
    return {(r["status"], r["area"], r["subject"]): r["message"] for r in results if r["status"] != "ok"}


def test_a_sound_repo_passes_and_nothing_is_spent_sent_or_seen(project, site):
    results = project.cli("doctor --json")
    assert [(result["status"], result["area"], result["subject"]) for result in results] == [
        ("ok", "database", "ledger"),
        ("ok", "git", "HEAD"),
        ("ok", "secret", "HOOK"),
        ("ok", "model", "openai:gpt-4o-mini"),
        ("ok", "model", "anthropic:claude-haiku-4-5"),
        ("ok", "source", "harbour"),
        ("ok", "target", "s/file-1"),
        ("ok", "alert", "s/webhook-1"),
    ]
    assert {request.method for request in site.requests} == {"GET"}
    run = project.cli("schedules trigger s --json", *project.script({"draft": ["A"], "polish": ["B"]}))
    assert [item["title"] for item in run["outputs"]["news"]] == ["Ferry"]


def test_each_thing_that_would_fail_is_named(project, site):
    site.routes.update({"/feed": "<html><form>Sign in</form></html>", "/v1/models": Reply(status=401)})
    del os.environ["HOOK"], os.environ["ANTHROPIC_API_KEY"], os.environ["ANTHROPIC_BASE_URL"]
    project.home.mkdir()
    (project.home / "out").write_text("in the way")
    found = problems(project, code=1)
    assert list(found) == [
        ("error", "secret", "HOOK"),
        ("error", "model", "openai:gpt-4o-mini"),
        ("error", "model", "anthropic:claude-haiku-4-5"),
        ("error", "source", "harbour"),
        ("error", "target", "s/file-1"),
        ("error", "alert", "s/webhook-1"),
    ]
    assert "refuses the key" in found["error", "model", "openai:gpt-4o-mini"]
    assert "ANTHROPIC_API_KEY is not set" in found["error", "model", "anthropic:claude-haiku-4-5"]


def test_what_cannot_be_known_is_a_warning(project, site):
    del site.routes["/v1/models"]
    project.edit("workflows/w.yaml", "anthropic:claude-haiku-4-5", "openai:gpt-4o-mini")
    assert list(problems(project, code=0)) == [("warning", "git", "HEAD"), ("warning", "model", "openai:gpt-4o-mini")]


def test_a_provider_that_is_down_is_an_error(project, site):
    with refusing_url() as url:
        os.environ["OPENAI_BASE_URL"] = url
        assert list(problems(project, code=1)) == [("error", "model", "openai:gpt-4o-mini")]


def test_send_tries_the_targets(project, site):
    project.cli("doctor s --send")
    assert [json.loads(request.body)["test"] for request in site.requests if request.method == "POST"] == [True]
    del site.routes["/hook/a-token-that-stays-hidden"]
    assert "404" in project.cli("doctor s --send", code=1)


def test_a_broken_file_or_ledger_is_an_error(project, site):
    project.edit("workflows/w.yaml", "-> out", "-> nowhere")
    project.commit()
    project.home.mkdir()
    (project.home / "ledger.db").write_text("not a database" * 100)
    assert list(problems(project, code=1)) == [("error", "database", "ledger"), ("error", "files", "lint")]
    project.cli("doctor absent", code=2)
