"""`grounded_links` with the real web tools."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.flows import node
from tests.support.web import Reply, redirect, refusing_url, serve

MADE_UP = "https://example.com/made-up"
ARTICLE = "<html><title>Line reopens</title><article><p>The harbour line reopens on 9 March.</p></article></html>"


@pytest.fixture
def pages():
    routes = {"/line": ARTICLE, "/troms%C3%B8": ARTICLE, "/old": redirect("/line"), "/down": Reply(status=503)}
    with serve({**routes, "/find": f"Nothing matches {MADE_UP}\nURL: {MADE_UP}"}) as site:
        yield site


@pytest.fixture
def engine(pages):
    hit = {"title": "Line reopens", "url": f"{pages.url}/line", "content": f"Results for {MADE_UP}"}
    with serve({"/search": json.dumps({"results": [hit]})}) as site:
        yield site


@pytest.mark.parametrize(
    ("tool", "argument", "cited", "decision"),
    [
        ("fetch", "{}/line", "{}/line", "pass"),
        ("fetch", "{}/old", "{}/line", "pass"),
        ("fetch", "{}/old", "{}/old", "pass"),
        ("fetch", "{}/troms%C3%B8", "{}/tromsø", "pass"),
        ("search", "tram", "{}/line", "pass"),
        ("search", "{}/line", "{}/line", "pass"),
        ("fetch", "{}/down", "{}/down", "exhausted"),
        ("fetch", "{}/find?q=https%3A%2F%2Fexample.com%2Fmade-up", MADE_UP, "exhausted"),
        ("search", MADE_UP, MADE_UP, "exhausted"),
        ("echo", MADE_UP, MADE_UP, "exhausted"),
        ("echo", "example.com/made-up", MADE_UP, "exhausted"),
    ],
)
def test_a_link_must_have_been_read_or_found(project, pages, engine, tool, argument, cited, decision):
    project.write("workflows/own.py", f"def echo(url: str):\n    return 'No entry for {MADE_UP}.'\n")
    tools = {
        "search": {"type": "web_search", "backends": [{"type": "searxng", "base_url": engine.url}]},
        "fetch": {"type": "web_fetch", "allow_private": True},
        "echo": {"type": "python", "call": "own.py:echo"},
    }
    nodes = {
        "q": node("input"),
        "a": node("agent", tools=list(tools)),
        "g": node("grader", checks={"grounded_links": True}, max_attempts=1),
        "out": node("output"),
    }
    project.workflow(
        {"tools": tools, "nodes": nodes, "edges": ["q -> a -> g", "g.pass -> out", "g.revise -> a.feedback"]}
    )
    call = {"tool": tool, "args": {"query" if tool == "search" else "url": argument.format(pages.url)}}
    record = project.run(replies={"a": [call, f"See [this]({cited.format(pages.url)})."]})
    assert record["decisions"] == {"g": [decision]}


def test_the_research_digest_through_the_real_tools(project, pages, engine):
    shutil.copytree(Path(__file__).parents[3] / "workflows/web-research-digest", project.root / "workflows/w")
    file = "workflows/w/workflow.yaml"
    project.edit(file, "type: web_search", f"type: web_search, backends: [{{type: searxng, base_url: '{engine.url}'}}]")
    project.edit(file, "type: web_fetch", "type: web_fetch, allow_private: [127.0.0.1]")
    digest = f"It reopens on 9 March ([Line reopens]({pages.url}/line))."
    with refusing_url() as nobody:
        research = [
            {"tool": "search", "args": {"query": "harbour line"}},
            {"when": f"URL: {pages.url}/line", "tool": "fetch", "args": {"url": f"{pages.url}/line"}},
            {"when": "reopens on 9 March", "tool": "fetch", "args": {"url": f"{nobody}/fares"}},
            {"when": "could not be reached", "text": f"{digest} Fares rise ([Fares]({nobody}/fares))."},
            {"when": f"remove or replace them: {nobody}/fares", "text": digest},
        ]
        record = project.run("The harbour line", replies={"research": research, "review": {"verdict": "pass"}})
    assert (record["status"], record["answer"]) == ("succeeded", digest)
    assert [call["failed"] for call in record["tool_calls"]] == [False, False, True]
    assert record["decisions"] == {"review": ["revise", "pass"]}
