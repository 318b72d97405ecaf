"""The slot is at 04:00 and is to be delivered by 07:00, so a small batch is cancelled at about 06:40."""

import os
import re
import threading

import pytest
import yaml

from runner.core.threads import in_background
from runner.daemon.backlog import read_backlog
from runner.language.repo import Repo
from runner.language.worst_case import WorstCases
from runner.ledger import batches, meter
from runner.runs.batches import submitting, tending, waiting
from runner.runs.batches.tending import tend_due
from runner.runs.delays import alert_stalled_runs
from runner.runs.lateness import alert_late_runs
from tests.support.batches import serve_batches
from tests.support.models import Answer
from tests.support.web import Reply

MODELS = {"anthropic": "anthropic:claude-haiku-4-5", "openai": "openai:gpt-4o"}
LIVE_USD = {"anthropic": 0.0035, "openai": 0.0075}
MAPPED = """
    inputs: {words: {type: array, default: [w1, w2, w3, w4]}}
    nodes:
      q: {type: input, text: "{{ inputs.words }}"}
      each: {type: map, concurrency: 1}
      a: {type: agent, max_tokens: 500, retries: 0}
      all: {type: join}
      out: {type: output}
    edges: [q -> each -> a -> all -> out]
"""
ANSWERS = ["W1", "W2", "W3", "W4"]
both = pytest.mark.parametrize("provider", MODELS)
on_sqlite = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)


class Killed(BaseException):
    pass


@pytest.fixture
def provider():
    return "anthropic"


@pytest.fixture
def server(rig, provider):
    with serve_batches() as server:
        server.now, server.answer = lambda: rig.moment, lambda prompt: re.findall(r"w\d", prompt)[-1].upper()
        os.environ["KEY"] = "sk-a-key-for-batches"
        url = server.url + "/v1" * (provider == "openai")
        alias = {"model": MODELS[provider], "batch": True, "base_url": url, "api_key": "${KEY}"}
        settings = {"timezone": "UTC", "alert": [{"webhook": f"{rig.site.url}/alert"}], "models": {"default": alias}}
        rig.project.write("cronograph.yaml", settings)
        rig.project.workflow(MAPPED)
        yield server


def begin(rig, at="04:00", **fields):
    rig.schedule(**{"cron": "0 4 * * *", "deliver_by": "3h", **fields})
    rig.deploy()
    rig.reach("04:00", work=False)
    rig.reach(at)


def go(rig, *times):
    for time in times:
        rig.set_clock(time)
        tend_due(rig.state)
        rig.work()
        alert_stalled_runs(rig.state.database, rig.current.live.repo)
        alert_late_runs(rig.state.database)
    return rig.runs()[0]


def batched(run):
    return sorted(call["batched"] for call in run["calls"])


def assert_delivered(rig, server, provider="anthropic"):
    """Once, in order, in time, and with a record that matches the bill."""
    (run,) = rig.runs()
    assert (run["status"], run["reason"], run["unanswered_calls"]) == ("succeeded", None, 0)
    assert re.findall(r"W\d", run["answer"]) == ANSWERS
    bill = sum(LIVE_USD[provider] * (0.5 if in_batch else 1) for _, in_batch in server.billed)
    assert run["cost_usd"] == pytest.approx(bill)
    assert (len(rig.received()), rig.alerts()) == (1, [])
    return run


@both
def test_a_map_is_one_batch_at_half_the_price_and_its_wait_is_no_timeout_or_stall(rig, server, provider):
    begin(rig, timeout="1m")
    run = go(rig, "06:00")
    assert (run["status"], run["reason"], run["waiting"]) == ("queued", "batch", [])
    assert "It waits for a batch of 4 calls." in rig.project.cli("runs show", run["id"])
    rig.project.cli("approve", run["id"], code=2)
    server.finish()
    rig.start("06:01")
    go(rig, "06:02")
    run = assert_delivered(rig, server, provider)
    assert (batched(run), len(server.batches), server.live, run["warnings"]) == ([True] * 4, 1, [], [])
    assert run["cost_usd"] == pytest.approx(2 * LIVE_USD[provider])
    assert b"sk-a-key-for-batches" not in rig.project.stored()


@on_sqlite
def test_the_tasks_of_a_body_share_a_batch(rig, server):
    body = {
        "nodes": {"t": {"type": "input"}, "a": {"type": "agent"}, "r": {"type": "output"}},
        "edges": ["t -> a -> r"],
    }
    workflow = yaml.safe_load(MAPPED) | {"edges": ["q -> each -> all -> out"]}
    workflow["nodes"]["each"]["body"] = body
    del workflow["nodes"]["a"]
    rig.project.workflow(workflow)
    begin(rig)
    server.finish()
    go(rig, "06:02")
    assert (batched(assert_delivered(rig, server)), len(server.batches), server.live) == ([True] * 4, 1, [])


@both
@on_sqlite
def test_an_entry_is_the_request_that_a_run_by_hand_sends_live(rig, server):
    begin(rig)
    rig.project.cli("schedules trigger s")
    live = [{key: value for key, value in body.items() if key != "stream"} for body in server.live]
    assert (len(server.batches), list(server.batches[0].requests.values())) == (1, live)


@both
def test_in_time_for_the_deadline_it_cancels_keeps_the_answers_and_makes_the_rest_live(rig, server, provider):
    begin(rig)
    go(rig, "06:30")
    assert server.batches[0].state == "working"
    assert go(rig, "06:42", "06:43")["reason"] == "batch"
    assert server.batches[0].state == "cancelling"
    server.finish(answered=3)
    go(rig, "06:45")
    assert batched(assert_delivered(rig, server, provider)) == [False, True, True, True]


@both
def test_a_batch_that_never_ends_is_left_behind_and_its_late_answers_are_billed(rig, server, provider):
    begin(rig)
    run = go(rig, "06:42", "06:52")
    assert (run["status"], run["unanswered_calls"], len(server.live)) == ("succeeded", 4, 4)
    server.finish(answered=1)
    go(rig, "09:00")
    run = assert_delivered(rig, server, provider)
    assert batched(run) == [False] * 4 + [True]
    assert run["warnings"][0]["message"] == "A batch answered 1 call too late to be used. That is billed as well."


@on_sqlite
def test_a_provider_that_stops_answering_about_its_batch_does_not_delay_the_run(rig, server):
    begin(rig)
    server.intercept = lambda request: Reply(status=503) if "batches" in request.path else None
    assert go(rig, "06:42", "06:52")["status"] == "succeeded"
    assert rig.events("batch.unreachable")
    assert go(rig, "2027-01-12T00:00")["warnings"][0]["message"].endswith("was never seen to end. It may be billed.")


@both
@on_sqlite
def test_failed_and_expired_entries_go_live_one_by_one(rig, server, provider):
    begin(rig)
    usual, server.answer = server.answer, lambda prompt: Answer(status=500) if "w1" in prompt else usual(prompt)
    server.finish(answered=3)
    server.answer = usual
    go(rig, "04:10")
    assert batched(assert_delivered(rig, server, provider)) == [False, False, True, True]
    assert len(server.batches) == 1


@on_sqlite
def test_a_failed_entry_falls_back_as_any_call_does(rig, server):
    spare = f"models:\n  spare: {{model: 'openai:gpt-4o', base_url: '{server.url}/v1'}}"
    rig.project.edit("cronograph.yaml", "models:", spare)
    rig.project.edit("cronograph.yaml", "    batch: true", "    batch: true\n    fallback: [spare]")
    begin(rig)
    server.finish(answered=3)
    server.intercept = lambda request: Reply(status=503) if request.path == "/v1/messages" else None
    run = go(rig, "04:10")
    assert (run["status"], run["calls"][-1]["model"]) == ("degraded", "openai:gpt-4o")


@both
@on_sqlite
@pytest.mark.parametrize("status", [404, 500])
def test_a_server_that_refuses_batches_is_called_live(rig, server, provider, status):
    server.intercept = lambda r: Reply(status=status) if (r.method, r.path[-7:]) == ("POST", "batches") else None
    begin(rig)
    assert (rig.runs()[0]["status"] == "queued") == (status == 500)  # which does not show that none was made
    go(rig, "04:04")
    assert "did not take the batch" in assert_delivered(rig, server, provider)["warnings"][0]["message"]


@on_sqlite
@pytest.mark.parametrize("provider", ["openai"])
def test_a_file_that_fails_validation_is_told_of_and_made_live(rig, server, provider):
    begin(rig)
    server.batches[0].state, server.batches[0].error = "failed", "Enqueued token limit reached."
    go(rig, "04:01")
    assert "Enqueued token limit" in assert_delivered(rig, server, provider)["warnings"][0]["message"]


@on_sqlite
@pytest.mark.parametrize("at", ["06:38", "06:50"])
def test_a_run_that_starts_too_late_for_a_batch_is_live(rig, server, at):
    begin(rig, at)
    assert (batched(assert_delivered(rig, server)), server.batches) == ([False] * 4, [])


@on_sqlite
def test_with_no_deliver_by_calls_are_live_and_lint_says_so(rig, server):
    rig.schedule(cron="0 4 * * *")
    rig.deploy()
    rig.reach("04:00")
    assert (batched(assert_delivered(rig, server)), server.batches) == ([False] * 4, [])
    assert [rule for *_, rule in rig.project.findings()] == ["batch"]
    rig.schedule(cron="0 4 * * *", deliver_by="3h")
    assert rig.project.findings() == []


@on_sqlite
def test_a_call_before_a_guard_that_blocks_is_live(rig, server):
    rig.project.workflow("""
        nodes:
          q: {type: input, text: w1}
          a: {type: agent}
          g: {type: guard, rules: {email: block}}
          out: {type: output}
          stop: {type: output}
        edges: [q -> a -> g, g.allowed -> out, g.blocked -> stop]
    """)
    begin(rig)
    assert (rig.runs()[0]["answer"], server.batches) == ("W1", [])
    assert [rule for *_, rule in rig.project.findings()] == ["batch"]


@on_sqlite
def test_a_question_beside_a_call_is_not_kept_waiting(rig, server):
    rig.project.workflow("""
        nodes:
          q: {type: input, text: w1}
          a: {type: agent}
          ask: {type: approval}
          out: {type: output}
          go: {type: output}
          stop: {type: output}
        edges: [q -> a -> out, q -> ask, ask.approved -> go, ask.rejected -> stop]
    """)
    begin(rig)
    assert (rig.runs()[0]["status"], len(server.live), server.batches) == ("waiting", 1, [])


@both
@on_sqlite
def test_parallel_nodes_and_mounts_share_a_batch_and_later_turns_get_their_own(rig, server):
    rig.project.workflow(
        "{nodes: {q: {type: input}, a: {type: agent}, o: {type: output}}, edges: [q -> a -> o]}", "sub"
    )
    rig.project.workflow("""
        tools: {t: {type: workflows}}
        nodes:
          q: {type: input, text: Go.}
          inner: {type: workflow, uses: sub}
          user: {type: agent, tools: [t], instructions: Use tools.}
          shaped: {type: agent, output_schema: {type: object, required: [n]}}
          all: {type: join}
          out: {type: output}
        edges: [q -> inner -> all, q -> user -> all, q -> shaped -> all, all -> out]
    """)
    server.answer = lambda p: Answer(tool="t") if "Use tools" in p and "- sub" not in p else '{"n": 1}'
    server.on_create = server.finish
    begin(rig)
    run = go(rig, "04:01", "04:02")
    assert [len(batch.requests) for batch in server.batches] == [3, 1]
    assert (run["status"], run["outputs"]["shaped"], len(run["tool_calls"])) == ("succeeded", {"n": 1}, 1)
    assert (batched(run), server.live) == ([True] * 4, [])


@on_sqlite
def test_all_of_a_summarise_is_one_batch_and_its_revisions_another(rig, server):
    for number in range(12):
        rig.project.write(f"workflows/notes/{number}.txt", f"The harbour {number} reopened. " + "Ships came in. " * 10)
    rig.project.workflow("""
        nodes: {f: {type: fetch, sources: [{files: "notes/*.txt"}]}, s: {type: summarise}, out: {type: output}}
        edges: [f -> s -> out]
    """)
    server.answer = lambda p: "It cost 900 dollars." if "harbour 3" in p and "900" not in p else "Ships came in."
    server.on_create = server.finish
    begin(rig)
    run = go(rig, "04:01", "04:02")
    assert ([len(batch.requests) for batch in server.batches], server.live) == ([12, 1], [])
    assert [item["checked"] for item in run["outputs"]["s"]] == ["passed"] * 12


@on_sqlite
def test_calls_past_a_batchs_size_make_another(rig, server, monkeypatch):
    monkeypatch.setattr(submitting, "MOST_CALLS", 3)
    begin(rig)
    assert [len(batch.requests) for batch in server.batches] == [3, 1]
    server.finish(server.batches[0])
    assert go(rig, "04:01")["reason"] == "batch"
    server.finish()
    go(rig, "04:02")
    assert_delivered(rig, server)


@both
def test_cancelling_the_run_cancels_its_batch_and_releases_what_was_not_billed(rig, server, provider):
    begin(rig, budget={"day": 1})
    rig.project.cli("runs cancel", rig.runs()[0]["id"])
    assert server.batches[0].state == "cancelling"
    server.finish(answered=1)
    run = go(rig, "04:01", "08:00")
    assert (run["status"], run["unanswered_calls"], rig.alerts()) == ("cancelled", 0, [])
    with rig.state.database.read() as connection:
        (limit,) = rig.current.live.repo.schedule("s").budget.limits("schedule", "s", rig.moment.tzinfo)
        assert meter.spent(connection, limit, rig.moment) == run["cost_usd"] == pytest.approx(LIVE_USD[provider] / 2)


def test_a_batchs_reservation_outlives_the_process_and_holds_against_other_runs(rig, server):
    rig.project.edit("workflows/w.yaml", "nodes:", "budget: {day: 0.007}\nnodes:")
    server.answer = lambda prompt: Answer("W", usage=(10, 10))
    begin(rig)
    assert len(server.batches[0].requests) == 4
    rig.start("05:00")
    assert (rig.project.run(code=1)["error"]["kind"], server.live) == ("budget", [])
    server.finish()
    go(rig, "05:01")
    assert rig.project.run()["status"] == "succeeded"


@on_sqlite
def test_calls_that_a_budget_cannot_reserve_for_yet_wait_for_the_next_batch(rig, server):
    server.answer, server.on_create = lambda prompt: Answer("W", usage=(10, 10)), server.finish
    begin(rig, budget={"run": 0.0042})
    assert go(rig, "04:01", "04:02")["status"] == "succeeded"
    assert ([len(batch.requests) for batch in server.batches], server.live) == ([3, 1], [])


def test_two_daemons_that_collect_at_once_record_each_call_once(rig, server):
    begin(rig)
    server.finish(answered=3)
    both_read = threading.Barrier(2)
    server.intercept = lambda request: both_read.wait(30) and None if request.path.endswith("results") else None
    with rig.state.database.read() as connection:
        (batch,) = batches.unended(connection)
    looks = [in_background(lambda: tending._tend(rig.state.database, batch, wanted=True)) for _ in range(2)]
    assert [look.result() for look in looks] == [True, True]
    go(rig, "04:01")
    assert batched(assert_delivered(rig, server)) == [False, True, True, True]


@on_sqlite
def test_once_takes_a_run_in_a_batch_for_waiting_and_not_for_a_failure(rig, server):
    begin(rig)
    with rig.state.database.read() as connection:
        backlog = read_backlog(connection, rig.moment, set(), None)
    assert (backlog.under_way, backlog.failures(), backlog.waiting()) == (False, [], [rig.runs()[0]["id"]])


@on_sqlite
def test_the_worst_case_counts_a_batch_that_answers_too_late(rig, server):
    def worst():
        repo = Repo(rig.project.root, None)
        return WorstCases(repo.settings, lambda *_: None, batched=True).of(repo.workflow("w")).usd

    with_batches = worst()
    rig.project.edit("cronograph.yaml", "batch: true", "batch: false")
    assert with_batches == pytest.approx(1.5 * worst())


@on_sqlite
@pytest.mark.parametrize("provider", ["openai"])
def test_a_model_of_the_responses_api_is_batched_there_with_its_thinking(rig, server):
    rig.project.edit("cronograph.yaml", "gpt-4o", "gpt-5-codex\n    reasoning: low")
    begin(rig)
    assert {body["reasoning"]["effort"] for body in server.batches[0].requests.values()} == {"low"}
    server.finish()
    run = go(rig, "04:01")
    assert (re.findall(r"W\d", run["answer"]), [call["reasoning_tokens"] for call in run["calls"]]) == (
        ANSWERS,
        [250] * 4,
    )


def kill_at(monkeypatch, owner, name, *, after=False, on_call=1):
    real, calls = getattr(owner, name), []

    def dying(*args, **more):
        calls.append(name)
        if len(calls) != on_call:
            return real(*args, **more)
        if after:
            real(*args, **more)
        raise Killed

    monkeypatch.setattr(owner, name, dying)


STAGES = {
    "reserving": (meter.CallMeter, "reserve", {"on_call": 3}),
    "before sending": (submitting, "with_api", {}),
    "after sending": (submitting, "with_api", {"after": True}),
    "before parking": (waiting, "park", {}),
    "settling": (meter.CallMeter, "settle", {"on_call": 3}),
    "releasing": (batches, "release", {}),
}


@both
@pytest.mark.parametrize("stage", STAGES)
def test_a_crash_at_any_stage_submits_and_bills_nothing_twice(rig, server, provider, stage, monkeypatch):
    owner, name, when = STAGES[stage]
    kill_at(monkeypatch, owner, name, **when)
    server.on_create = server.finish
    with pytest.raises(Killed):
        begin(rig)
        go(rig, "04:00:10")
    rig.start("04:01")
    rig.dispatcher.requeue_lost()
    go(rig, "04:02", "04:05", "04:06")
    run = assert_delivered(rig, server, provider)
    sent = stage != "before sending"
    assert (len(server.batches), batched(run)) == (sent, [sent] * 4)


@both
@on_sqlite
def test_a_batch_whose_id_was_lost_is_told_from_other_peoples(rig, server, provider):
    def crowd(batch):
        for _ in range(3):
            server.add(provider, [(f"theirs-{n}", body) for n, body in enumerate(batch.requests.values())])
        server.finish(answered=0)
        return Reply(status=502)

    server.on_create = crowd
    begin(rig)
    go(rig, "04:10", "06:42", "06:52")
    ours, *theirs = server.batches
    assert [batch.state for batch in theirs] == ["working", "working", "expired"]
    assert ours.state == ("cancelling" if provider == "openai" else "working")
    server.finish(ours, answered=2)
    go(rig, "08:00")
    assert batched(assert_delivered(rig, server, provider)) == [False] * 4 + [True] * 2


@on_sqlite
def test_slow_calls_in_the_last_run_bring_the_cancel_forward(rig, server):
    begin(rig, "06:50")
    with rig.state.database.write() as connection:
        connection.execute(meter.calls.update().values(seconds=300))
    rig.reach("2027-01-05T04:00")
    # 8 calls in turn and half again, with what the other nodes really took
    assert "2027-01-05T05:49:00Z" < rig.events("batch.submitted")[0]["cancel_at"] <= "2027-01-05T05:50:00Z"


def test_an_events_run_counts_from_the_event(rig, server):
    rig.project.workflow("{nodes: {q: {type: input, text: Hi.}, out: {type: output}}, edges: [q -> out]}", "plain")
    rig.project.write("schedules/next.yaml", {"workflow": "w", "on": {"after": "s"}, "deliver_by": "3h"})
    begin(rig, "05:00", workflow="plain")
    assert rig.events("batch.submitted")[0]["cancel_at"].startswith("2027-01-04T07:41")


@pytest.mark.long
@pytest.mark.usefixtures("either_database")
def test_real_daemons_that_are_killed_as_they_submit_find_the_batch(project):
    with serve_batches() as server:
        alias = {"model": MODELS["anthropic"], "batch": True, "base_url": server.url}
        project.write("cronograph.yaml", {"models": {"default": alias}})
        project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", "deliver_by": "9h"})
        project.workflow(MAPPED)
        project.commit()
        first = project.start("daemon --once --worker-timeout 3s")
        server.on_create = lambda batch: (first.kill(), first.wait(), server.finish(batch))[-1]
        first.wait(90)
        second = project.start("daemon --once --worker-timeout 3s")
        assert second.wait(90) == 0, second.log()
    (run,) = project.runs("succeeded")
    assert (batched(run), len(server.batches), server.live) == ([True] * 4, 1, [])
    assert second.events("batch.found")


@on_sqlite
def test_a_batched_call_keeps_its_messages_and_can_be_made_a_test(rig, server):
    begin(rig)
    server.finish()
    go(rig, "04:10")
    [run] = rig.runs()
    calls = rig.project.cli("runs show --messages --json", run["id"])["messages"]
    assert sorted((one["task"], one["prompt"][-1]["text"], one["reply"], one["batched"]) for one in calls) == [
        (task, answer.lower(), answer, True) for task, answer in enumerate(ANSWERS, 1)
    ]
    assert rig.project.cli("runs to-test --json", run["id"])["passes"]
