"""A request has one key, and is not sent again once it has an answer."""

import json
import threading
from datetime import timedelta

import pytest

from runner.core.times import now
from runner.language.repo import Repo
from runner.ledger import runs
from runner.ledger.pruning import prune
from runner.ledger.state import State
from runner.runs.execute import Options, execute
from tests.support.flows import PASS, flow, node, revise, warned
from tests.support.news import feed, story
from tests.support.project import until
from tests.support.rig import rig  # noqa: F401 - a fixture
from tests.support.web import Reply

SOURCE = node("fetch", sources=[{"feed": "feed.xml"}])


def keys(site, path="/t"):
    return [request.headers["idempotency-key"] for request in site.requests if request.path == path]


def bodies(site):
    return [json.loads(request.body) for request in site.requests if request.path == "/t"]


def ticket(site, text="{{ value }}", **fields):
    return node("http", url=f"{site.url}/t", json=text, **{"retries": 0, **fields})


def publish(project, *titles):
    stories = [story(title, f"https://example.com/{title}") for title in titles]
    project.write("workflows/feed.xml", feed("News", *stories))


def retry(project, record, replies, code=0):
    return project.cli("runs retry --json", record["id"], *project.script(replies), code=code)


def test_the_key_is_the_same_for_each_try_and_differs_between_runs(project, site, either_database):
    site.routes["/t"] = [Reply(status=503), Reply(status=401), "done"]
    project.workflow(flow("q -> t -> out", t=ticket(site, retries={"count": 2, "delay": "0s"})))
    failed = project.run("a", code=1)
    assert failed["error"]["message"] == "The POST request failed: HTTP 401."
    assert retry(project, failed, {})["answer"] == "done"
    project.run("a")
    assert len(keys(site)) == 4 and len(set(keys(site)[:3])) == 1 and keys(site)[3] != keys(site)[0]


def test_each_task_and_lap_has_its_own_key(project, site):
    project.workflow(flow("q -> each -> t -> all -> out", each=node("map"), t=ticket(site), all=node("join")))
    project.run("a\na\nb")
    looped = flow("q -> a -> t -> g, g.revise -> a.feedback, g.pass -> out", t=ticket(site))
    looped["nodes"]["g"] = node("grader", criteria="Good.")
    project.workflow(looped)
    project.run(replies={"a": ["c", "c"], "g": [revise(), PASS]})
    assert sorted(bodies(site)) == list("aabcc") and len(set(keys(site))) == 5


@pytest.mark.parametrize(("draft", "warnings"), [("First.", []), ("Second.", ["t"])])
def test_a_retry_that_starts_afresh_uses_the_reply_it_had(project, site, either_database, draft, warnings):
    publish(project, "a")
    project.workflow(flow("news -> a -> t -> b -> out", news=SOURCE, t=ticket(site)))
    record = retry(project, project.run(replies={"a": ["First."]}, code=1), {"a": [draft], "b": ["Done."]})
    assert (bodies(site), record["outputs"]["t"], warned(record)) == (["First."], {"id": 1}, warnings)


def test_a_pruned_run_still_sends_nothing_again(project, site):
    project.workflow(flow("q -> t -> b -> out", t=ticket(site)))
    failed = project.run("a", replies={}, code=1)
    with State(project.root).database.write() as connection:
        assert prune(connection, now() + timedelta(days=1), 10) == 1
    record = retry(project, failed, {"b": ["Done."]})
    assert (bodies(site), record["outputs"]["t"], warned(record)) == (["a"], "", ["t"])


@pytest.mark.parametrize("mounted", [False, True])
def test_items_keep_their_requests_when_a_retry_finds_others(project, site, mounted):
    worker = ticket(site, "{{ value.title }}")
    if mounted:
        project.workflow(flow("q -> t -> out", t=ticket(site)), "child")
        worker = node("workflow", uses="child", **{"with": {"text": "{{ value.title }}"}})
    nodes = {"news": SOURCE, "each": node("map"), "t": worker, "all": node("join")}
    project.workflow(flow("news -> each -> t -> all -> b -> out", **nodes))
    publish(project, "a", "b")
    failed = project.run(replies={}, code=1)
    publish(project, "c", "b")
    record = retry(project, failed, {"b": ["Done."]})
    assert (bodies(site), warned(record)) == (["a", "b", "c"], [])
    assert {item["title"]: item["result"]["id"] for item in record["outputs"]["all"]} == {"b": 2, "c": 3}


def test_a_task_in_other_words_is_not_sent_again(project, site):
    publish(project, "a")
    nodes = {"news": SOURCE, "each": node("map"), "t": ticket(site), "all": node("join")}
    project.workflow(flow("news -> a -> each -> t -> all -> b -> out", **nodes))
    failed = project.run(replies={"a": ["Fix disk\nCall Kim"]}, code=1)
    record = retry(project, failed, {"a": ["Call Kim\nMend the disk\nBuy tea"], "b": ["Done."]})
    assert (bodies(site), warned(record)) == (["Fix disk", "Call Kim", "Buy tea"], ["t"])


def test_a_read_of_another_address_is_sent(project, site):
    publish(project, "a")
    project.workflow(flow("news -> a -> t -> b -> out", news=SOURCE, t=node("http", url=site.url + "/{{ value }}")))
    record = retry(project, project.run(replies={"a": ["x"]}, code=1), {"a": ["y"], "b": ["Done."]})
    assert (site.paths, record["status"]) == (["/x", "/y"], "succeeded")


def test_a_write_whose_reply_breaks_off_is_not_tried_again(project, site):
    site.routes["/t"] = Reply("{", headers={"Content-Length": "100"})
    project.workflow(flow("q -> t -> out", t=ticket(site, retries=2)))
    assert (warned(project.run("a")), bodies(site)) == (["t"], ["a"])


def test_a_schedules_retry_that_redoes_steps_repeats_only_what_had_no_answer(rig, site):  # noqa: F811
    site.routes["/flaky"] = [Reply(status=500), '{"n": 1}']
    nodes = {
        "flaky": node("http", url=f"{site.url}/flaky", method="POST", retries=0, on_error="skip"),
        "all": node("join"),
        "t": ticket(site),
        "out": node("output", text="{{ 1 // (nodes.flaky.n or 0) }} {{ value.id }}"),
    }
    rig.project.workflow(flow("q -> flaky -> all, q -> all, all -> t -> out", **nodes))
    rig.schedule(retries=1)
    rig.deploy()
    rig.reach("01:00", "01:05")
    (record,) = rig.runs()
    assert (record["attempt"], record["answer"], warned(record)) == (2, "1 2", ["t"])
    assert site.paths == ["/flaky", "/t", "/flaky"] and len(set(keys(site, "/flaky"))) == 1


def test_after_a_crash_only_the_unanswered_request_is_sent_again(project, site, either_database):
    killed = threading.Event()
    site.routes["/slow"] = lambda _: killed.wait(60) and "done"
    slow = node("http", url=f"{site.url}/slow", method="POST", timeout="2m")
    project.workflow(flow("q -> t -> slow -> out", t=ticket(site), slow=slow))
    process = project.start("run w a")
    until(lambda: "/slow" in site.paths)
    process.kill()
    process.wait()
    killed.set()
    with State(project.root).database.read() as connection:
        (record,) = runs.with_status(connection, ["running"])
    execute(State(project.root), Repo(project.root), record.id, Options())  # as the worker that takes it over does
    assert [(run["attempt"], run["answer"]) for run in project.runs()] == [(1, "done")]
    assert site.paths == ["/t", "/slow", "/slow"] and len(set(keys(site, "/slow"))) == 1
