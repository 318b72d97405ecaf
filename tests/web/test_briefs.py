"""Only what was meant for delivery is a brief."""

import shutil

import feedparser
import lxml.html
import pytest

from runner.core.times import now
from runner.ledger import tables
from tests.formats import frozen
from tests.support.flows import flow, node
from tests.web import history

HELD = node("output", deliver=False)


def publish(site, project, workflow, **schedule):
    project.workflow(workflow)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "inputs": {"text": "Draft."}, **schedule})
    project.commit()
    site.live = history.apply(project, site.state)


def shown(site, name="s"):
    """The runs in the feed, once the schedule's page is seen to list the same."""
    page = lxml.html.fromstring(site.api.get(f"/schedules/{name}").text)
    feed = feedparser.parse(site.api.get(f"/schedules/{name}/feed.atom").content)
    runs = [entry.id.rpartition(":")[2] for entry in feed.entries]
    assert page.xpath("//*[@id='briefs']//a[starts-with(@href, '/runs/')]/@href") == [f"/runs/{run}" for run in runs]
    return runs


def as_format_1(site):
    with site.state.database.write() as connection:
        connection.execute(tables.runs.update().values(brief=None))


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("targets", [{}, {"deliver": [{"file": "out.md"}]}])
def test_a_rejected_draft_is_not_published(site, project, either_database, old, targets):
    edges = "q -> ok, ok.approved -> out, ok.rejected -> held"
    publish(site, project, flow(edges, ok=node("approval"), held=HELD), **targets)
    good, bad = (project.cli("schedules trigger s --json", code=3)["id"] for _ in range(2))
    project.cli("approve", good)
    project.cli("reject --note Libellous.", bad)
    publish(site, project, flow(edges, ok=node("approval"), held=node("output"), out=HELD))  # a run's own files count
    if old:
        as_format_1(site)
    assert shown(site) == [good]
    assert [site.row(run).brief for run in (good, bad)] == ([None, None] if old else ["Draft.", ""])
    assert "Libellous." not in site.api.get("/schedules/s").text + site.api.get("/schedules/s/feed.atom").text
    assert ["not for delivery" in site.api.get(f"/runs/{run}").text for run in (good, bad)] == [False, True]


@pytest.mark.parametrize("old", [False, True])
def test_beside_a_held_answer_the_brief_is_the_output_that_a_target_names(site, project, old):
    nodes = {"audit": HELD | {"text": "Private."}, "unsent": node("output", text="Private.")}
    workflow = flow("q -> audit, q -> unsent, q -> out", **nodes, out=node("output", text="Public."))
    publish(site, project, workflow, deliver=[{"file": "out.md", "output": "out"}])
    project.cli("schedules trigger s")
    if old:
        as_format_1(site)
    for address in ("/schedules/s", "/schedules/s/feed.atom"):
        assert [word in site.api.get(address).text for word in ("Public.", "Private.")] == [True, False]


def test_held_runs_take_no_place_on_a_page(site, project):
    publish(site, project, flow("q -> out, q -> held", held=HELD))
    columns = site.live.columns("s") | {"status": "succeeded", "answer": "Text.", "finished": now()}
    added = [site.add(**columns, output="held" if number % 3 else "out") for number in range(70)]
    briefs = added[::3][::-1]
    assert shown(site) == briefs[:20]
    (older,) = lxml.html.fromstring(site.api.get("/schedules/s").text).xpath("//a[@rel='next']/@href")
    last = lxml.html.fromstring(site.api.get(f"/schedules/s{older}").text)
    assert last.xpath("//h3/a/@href | //a[@rel='next']") == [f"/runs/{run}" for run in briefs[20:]]


def test_with_its_files_gone_an_old_run_is_a_brief_if_it_was_delivered(site, project):
    publish(site, project, flow("q -> out"), deliver=[{"file": "out.md"}])
    delivered = project.cli("schedules trigger s --json")["id"]
    site.add(**site.live.columns("s"), status="succeeded", answer="Held.", output="held", finished=now())
    as_format_1(site)
    site.live = None
    shutil.rmtree(project.root / ".git")
    assert shown(site) == [delivered]


def test_a_format_1_ledger_keeps_its_briefs(site, project):
    site.state.database.close()
    for file in project.home.glob("ledger.db*"):
        file.unlink()
    frozen.restore_sqlite(frozen.FORMATS / "1", site.state.ledger_file)
    del site.state.database
    briefs = [run["id"] for run in frozen.records(frozen.FORMATS / "1") if run["schedule"] == "brief" and run["answer"]]
    assert shown(site, "brief") == briefs != []


def test_the_feed_names_a_failed_source_once(site, project):
    project.write("workflows/a.xml", "<html>")
    nodes = {"news": node("fetch", sources=[{"feed": "a.xml"}]), "all": node("brief", sections={"q": "Q", "news": "N"})}
    publish(site, project, flow("q -> all -> out, news -> all", **nodes))
    project.cli("schedules trigger s")
    assert site.api.get("/schedules/s/feed.atom").text.count("Could not read a.xml") == 1
