import pytest

from runner.ledger.tables import calls
from tests.support.flows import flow, node
from tests.support.models import Answer
from tests.support.web import serve

MODEL = {"model": "openai:gpt-4o-mini"}
USUAL = Answer(usage=(1000, 100))


def run_with(rig, model, *times):
    """One slot for each, in which the node `b` uses so many times its usual tokens."""
    for factor in times:
        dear = Answer(usage=(1000 * factor, 100 * factor))
        model.answer = lambda prompt, dear=dear: dear if "Second." in prompt else USUAL
        rig.reach(f"{rig.moment.hour + 1:02}:00")


def spend_alerts(rig):
    rig.post()
    return [alert for alert in rig.received("/alert") if alert["alert"] == "spend"]


@pytest.fixture
def two_nodes(rig):
    b = node("agent", instructions="Second.")
    rig.project.workflow(flow("q -> a -> b -> out", MODEL, q=node("input", text="Go."), b=b))
    rig.schedule()
    return rig.deploy()


def test_it_alerts_once_naming_the_commit_and_the_node(rig, model, two_nodes):
    run_with(rig, model, 1, 1, 1, 3)
    assert spend_alerts(rig) == []  # exactly twice
    commit = rig.deploy()
    run_with(rig, model, 9, 9)
    rig.start()
    run_with(rig, model, 9)
    (alert,) = spend_alerts(rig)
    assert (alert["title"], alert["run"]) == ("s cost 5.0 times its usual", rig.runs()[4]["id"])
    assert "The node b grew most" in alert["message"]
    assert f"It ran commit {commit[:10]}, and the run before it {two_nodes[:10]}." in alert["message"]
    run_with(rig, model, 1, 14)
    assert len(spend_alerts(rig)) == 2


def test_a_short_history_or_one_with_no_known_cost_raises_no_alarm(rig, model, two_nodes):
    model.answer = lambda prompt: Answer(usage=None)
    rig.reach("01:00", "02:00", "03:00")
    run_with(rig, model, 1, 1, 9)
    assert ([run["status"] for run in rig.runs()], spend_alerts(rig)) == (["succeeded"] * 6, [])


def test_a_run_that_fails_after_spending_alerts_too(rig, model, two_nodes):
    rig.schedule(retries=0)
    rig.deploy()
    run_with(rig, model, 1, 1, 1)
    model.answer = lambda prompt: Answer(status=400) if "Second." in prompt else Answer(usage=(9000, 900))
    rig.reach("04:00")
    assert [kind for kind, _ in rig.alerts()] == ["failure", "spend"]


def test_empty_runs_do_not_lower_the_usual_cost_and_a_flood_of_items_alerts(rig, model):
    def publish(count):
        hour = rig.moment.hour + 1
        items = "".join(f"<item><title>Story {hour} {n}</title><guid>{hour}-{n}</guid></item>" for n in range(count))
        site.routes["/feed"] = f"<rss version='2.0'><channel>{items}</channel></rss>"
        rig.reach(f"{hour:02}:00")

    with serve({}) as site:
        fetch = node("fetch", sources=[{"feed": f"{site.url}/feed"}])
        rig.project.workflow(flow("f -> m -> a -> j -> out", MODEL, f=fetch, m=node("map"), j=node("join")))
        rig.schedule()
        rig.deploy()
        for count in (2, 0, 0, 0, 2, 0, 2, 4):
            publish(count)
        assert ([run["status"] for run in rig.runs()].count("empty"), spend_alerts(rig)) == (4, [])
        publish(6)
    (alert,) = spend_alerts(rig)
    assert "in 2 calls to" in alert["message"]


def test_a_commit_that_lengthens_a_list_of_inputs_alerts(rig, model):
    top, words = {**MODEL, "inputs": {"words": {"type": "array"}}}, node("input", text="{{ inputs.words }}")
    rig.project.workflow(flow("q -> m -> a -> j -> out", top, q=words, m=node("map"), j=node("join")))
    rig.schedule(inputs={"words": ["a"]})
    rig.deploy()
    rig.reach("01:00", "02:00", "03:00")
    rig.schedule(inputs={"words": ["a", "b", "c"]})
    commit = rig.deploy()
    rig.reach("04:00")
    (alert,) = spend_alerts(rig)
    assert f"It ran commit {commit[:10]}" in alert["message"]


def test_a_run_by_hand_is_allowed_the_live_price_of_a_batch(rig, model, two_nodes):
    run_with(rig, model, 1, 1, 1)
    with rig.state.database.write() as connection:
        connection.execute(calls.update().values(batch="b"))
    for factor, alerts in [(3, 0), (5, 1)]:
        model.answer = lambda prompt, factor=factor: Answer(usage=(1000 * factor, 100 * factor))
        rig.project.cli("schedules trigger s")
        assert len(spend_alerts(rig)) == alerts
