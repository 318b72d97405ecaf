"""No repeats and no gaps, over days. The shipped digests read feeds on loopback."""

import json
import shutil
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml

from runner.ledger import tables
from runner.ledger.state import State
from runner.outbox.sending import send_one
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.news import feed, run_slot, story, titles
from tests.support.project import called, until
from tests.support.web import Reply, serve

pytestmark = pytest.mark.real_model
ROOT = Path(__file__).parent.parent
MONDAY = datetime(2026, 1, 5, 7, tzinfo=UTC)
BRIDGE, REWORDED = "Council approves Riverton bridge repair", "Riverton bridge repair approved by council"
TEXT = "Slow to summarise. " * 10
MODEL = "openai:gpt-4o-mini"


@pytest.fixture
def site():
    with serve({"/hook": "ok"}) as site:
        yield site


def install(project, site, feeds="abc", **inputs):
    shutil.copytree(ROOT / "workflows/trend-digest", project.root / "workflows/trend-digest")
    inputs["feeds"] = [f"{site.url}/{name}" for name in feeds]
    timing = {"cron": "0 7 * * *", "budget": 1, "timezone": "UTC", "deliver": [{"webhook": f"{site.url}/hook"}]}
    project.write("schedules/s.yaml", {"workflow": "trend-digest", "inputs": inputs, **timing})


def publish(site, **feeds):
    site.routes |= {f"/{name}": feed(name, *stories) for name, stories in feeds.items()}


def trigger(project, code=0):
    return project.cli("schedules trigger s --json", "--model", MODEL, code=code)


def posted(site):
    """The headlines of each digest that reached the webhook."""
    answers = [json.loads(request.body)["answer"] for request in site.requests if request.path == "/hook"]
    return [[line[5:].partition("](")[0] for line in one.splitlines() if line.startswith("- **[")] for one in answers]


def test_seven_days_deliver_every_story_that_made_the_cut_exactly_once(project, site, model, either_database):
    ferry, quake, strike = "Ferry times change in March", "Quake shakes Tamora", "Rail workers strike for three days"
    week = [
        {"a": [BRIDGE, "Moss found on roof", "Quay lights return"], "b": [REWORDED, "Quillon 3.2 released"]},
        {"a": [ferry], "b": ["Quillon 3.3 released"], "c": ["Council approves repair of Riverton bridge"]},  # fails
        {"c": ["In March, ferry times change", "Owls nest in tower"]},
        {"a": [quake], "b": ["Tamora shaken by quake", "Tram delayed"]},  # an outage
        {"b": ["Quay lights return"], "c": ["Quay lights return"]},
        {"a": ["Owls nest in the tower"]},
        {"a": [strike], "b": [quake], "c": ["Three-day strike by rail workers"]},
    ]
    install(project, site, stories=3)
    listed, records = {"a": [], "b": [], "c": []}, []
    for day, news in enumerate(week):
        when = MONDAY + timedelta(days=day)
        for name, new in news.items():
            dated = [story(title, at=when - timedelta(hours=hours), text=TEXT) for hours, title in enumerate(new, 1)]
            listed[name] = (dated + listed[name])[:4]
        publish(site, **listed)
        if day == 3:
            site.routes |= {f"/{name}": Reply(status=404) for name in listed}
        records.append(run_slot(project, when, model="openai:unpriced" if day == 1 else MODEL))
    assert [ending(record)[::2] for record in records] == [
        ("succeeded",),
        ("failed", "budget"),
        ("succeeded",),
        ("failed", "source"),
        ("succeeded",),
        ("empty",),
        ("succeeded",),
    ]
    assert posted(site) == [
        [BRIDGE, "Moss found on roof", "Quillon 3.2 released"],
        ["In March, ferry times change", "Owls nest in tower", "Quillon 3.3 released"],
        ["Quay lights return", quake, "Tram delayed"],
        [strike],
    ]


def test_nothing_new_is_free_and_is_not_everything_broken(project, site, model):
    install(project, site, "ab")
    publish(site, a=[story(BRIDGE, text=TEXT)], b=[])
    assert len(trigger(project)["calls"]) == 1
    quiet = trigger(project)
    site.routes |= {"/a": "<html>Please sign in</html>", "/b": Reply(status=404)}
    broken = trigger(project, code=1)
    assert (ending(quiet), ending(broken)) == (("empty", None), ("failed", "news", "source"))
    assert (quiet["input_tokens"], quiet["cost_usd"], len(model.requests), posted(site)) == (0, 0, 1, [[BRIDGE]])


def test_overlapping_runs_do_not_both_send_an_item_or_a_story(project, site, model, either_database):
    install(project, site, "ab")
    publish(site, a=[story(BRIDGE, text=TEXT)], b=[])
    go_on = threading.Event()
    model.answer = lambda prompt: ("Slow" not in prompt or go_on.wait(120)) and Answer()
    first = project.start("schedules trigger s", "--model", MODEL)
    until(lambda: model.requests)
    publish(site, b=[REWORDED, "Tram delayed"])
    trigger(project)
    go_on.set()
    assert first.wait() == 0, first.log()
    assert posted(site) == [["Tram delayed"], [BRIDGE]]


def test_a_delivery_that_dies_gives_its_items_and_stories_back(project, site, model):
    install(project, site, "ab")
    publish(site, a=[BRIDGE], b=[])
    site.routes["/hook"] = Reply(status=410)
    assert trigger(project)["deliveries"][0]["status"] == "pending"
    assert trigger(project)["status"] == "empty"  # it may yet arrive
    state = State(project.root)
    for _ in range(2):  # as the daemon would, once each wait is over
        with state.database.write() as connection:
            entry = connection.scalar(tables.outbox.update().values(next_attempt=MONDAY).returning(tables.outbox.c.id))
        send_one(state, entry)
    state.database.close()
    assert project.runs()[-1]["deliveries"][0]["status"] == "failed"
    site.routes["/hook"] = "ok"
    publish(site, b=[REWORDED])
    assert [(one["title"], one["sources"]) for one in trigger(project)["outputs"]["top"]] == [(BRIDGE, ["a", "b"])]


def test_since_last_run_covers_a_weekend(project, site):
    project.workflow(flow("news -> out", news=node("fetch", since="last_run", sources=[{"feed": f"{site.url}/a"}])))
    project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 7 * * mon-fri", "timezone": "UTC"})
    friday = MONDAY - timedelta(days=3)
    hours = {"Thursday": -12, "Friday noon": 5, "Saturday": 29, "Sunday": 53}
    stories = [story(title, at=friday + timedelta(hours=after)) for title, after in hours.items()]
    publish(site, a=stories[:1])
    assert titles(run_slot(project, friday), "news") == ["Thursday"]
    publish(site, a=stories)
    assert titles(run_slot(project, MONDAY), "news") == ["Sunday", "Saturday", "Friday noon"]


def test_an_eval_neither_moves_last_run_nor_shows_among_the_runs(project, site):
    news = node("fetch", since="last_run", sources=[{"feed": f"{site.url}/a"}, {"runs": {"workflow": "w"}}])
    project.workflow(flow("news -> out", news=news))
    project.write("workflows/w.eval.yaml", {"cases": [{"name": "a", "pattern": "Old"}]})
    publish(site, a=[story("Old", at=MONDAY)])
    project.cli("eval w")
    assert titles(project.run(), "news") == ["Old"]


def test_200_papers_go_in_and_five_come_out_for_each_schedule(project, site, model):
    shutil.copytree(ROOT / "workflows/paper-digest", project.root / "workflows/paper-digest")
    papers = [story(f"On agents, take {number}", text=f"Finding {number}.") for number in range(200)]
    publish(site, a=[*papers, story("On storage", text="Finding 7.")])
    best = {13: 6, 50: 10, 120: 7, 150: 9, 199: 8, 3: 5, 7: 5}
    scores = [
        {"when": f"Finding {number}.", "data": {"score": best.get(number, 2), "reason": "So."}} for number in range(200)
    ]
    script = project.script({"score": scores})
    records = []
    for name in ("agent-papers", "systems-papers"):
        schedule = yaml.safe_load((ROOT / f"schedules/{name}.yaml").read_text())
        schedule["inputs"]["feeds"] = [f"{site.url}/a"]
        project.write(f"schedules/{name}.yaml", schedule)
        records.append(project.cli(f"schedules trigger {name} --json", *script))
    assert called(records[0]) == ["score"] * 200
    assert [titles(record, "short") for record in records] == [
        [f"On agents, take {number}" for number in (50, 150, 199, 120, 13)],
        ["On storage"],
    ]
