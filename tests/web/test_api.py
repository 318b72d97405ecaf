from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families

from runner.core.times import now
from runner.ledger import deployment, tables
from tests.support.flows import flow, node
from tests.web import history


def every_page(client, address):
    found = []
    while address:
        response = client.get(address)
        found += response.json()
        address = response.links.get("next", {}).get("url")
    return found


def test_it_gives_what_the_commands_give(site, project, either_database):
    newest = site.fill()
    runs = project.runs()
    assert every_page(site.api, "/api/runs?limit=40") == runs
    assert every_page(site.api, "/api/runs?limit=2&schedule=agent-papers&status=empty&status=degraded") == [
        run for run in runs if run["schedule"] == "agent-papers" and run["status"] in ("empty", "degraded")
    ]
    assert site.api.get("/api/runs?workflow=announce").json() == []
    assert site.api.get(f"/api/runs/{newest[:6]}").json() == project.cli(f"runs show {newest} --json")
    assert site.api.get("/api/schedules").json() == project.cli("schedules list --json")
    assert site.api.get("/api/cost?by=commit&days=40").json() == project.cli("cost --by commit --json")


def test_pages_lose_no_run_of_the_same_instant(site, either_database):
    moment = now()
    added = [site.add(status="empty", created=moment) for _ in range(7)]
    assert [run["id"] for run in every_page(site.api, "/api/runs?limit=2")] == sorted(added, reverse=True)


def test_a_bad_id_filter_or_body_gets_a_clear_refusal(site, either_database):
    run = site.waiting()
    for run_id in ("0123456789ab", "a", "%00", "%ff", "' OR 1=1 --", "a" * 5000):
        for response in (site.api.get(f"/api/runs/{run_id}"), site.api.post(f"/api/runs/{run_id}/approve")):
            assert (response.status_code, response.json()["error"][:15]) == (404, "There is no run")
    for query, said in {
        "limit=0": "`limit`",
        "limit=many": "`limit`",
        f"limit={10**30}": "`limit`",
        "status=fine": "'succeeded'",
        "schedule=morning-breif": "Did you mean 'morning-brief'?",
        "workflow=%00": "There is no workflow",
        "before=nothing": "`before`",
        "stauts=failed": "unknown field, 'stauts'",
    }.items():
        refused = site.api.get(f"/api/runs?{query}")
        assert refused.status_code == 400 and said in refused.text
    for body, said in {
        b"{": "not JSON",
        b"[]": "not valid",
        b"[" * 100_000: "body",
        b"\xff\xfe\xfd": "body",
        b'{"note": 5}': "`note`",
        b'{"notes": ""}': "unknown field",
        b'{"edit": " "}': "The edit is empty",
        b'{"node": "sign-off"}': "Did you mean 'sign_off'?",
    }.items():
        refused = site.api.post(f"/api/runs/{run}/approve", content=body)
        assert refused.status_code == 400 and said in refused.text
    assert site.api.post(f"/api/runs/{run}/reject", json={"edit": "Mine."}).status_code == 400
    assert site.api.post("/api/schedules/%00/pause").status_code == 404
    assert site.api.get("/api/cost?by=colour").status_code == 400
    assert site.api.get(f"/api/runs/{run}/approve").status_code == 405
    assert (site.row(run).status, site.wakes) == ("waiting", [])


def test_an_answer_is_recorded_and_leaves_the_run_to_the_daemon(site):
    run = site.waiting()
    rejected = site.api.post(f"/api/runs/{run}/reject", content='{"note": "Shorter.", "by": "release-bot"}').json()
    row = site.row(run)
    assert (rejected["status"], row.owner, row.job, site.wakes) == ("queued", None, None, [1])
    history.ask(site.state, run, "Short.")
    approved = site.api.post(f"/api/runs/{run}/approve", json={"edit": "Mine.", "node": "sign_off"}).json()
    assert [(one["decision"], one["note"], one["edited"], one["by"]) for one in approved["approvals"]] == [
        ("rejected", "Shorter.", False, "release-bot"),
        ("approved", "", True, "api"),
    ]


def test_a_call_to_a_tool_shows_its_arguments_and_takes_an_edit_that_fits(site):
    run = site.waiting({"amount": 5})
    with site.state.database.write() as connection:
        question = connection.execute(tables.approvals.select()).one().question
        question |= {"tool": "pay", "parameters": {"properties": {"amount": {"type": "integer"}}}}
        connection.execute(tables.approvals.update().values(question=question))
    assert "&#34;amount&#34;: 5" in site.browser.get(f"/runs/{run}").text
    refused = site.api.post(f"/api/runs/{run}/approve", json={"edit": '{"amount": "all"}'})
    assert refused.is_client_error and "the parameters of 'pay'" in refused.text
    assert site.api.post(f"/api/runs/{run}/approve", json={"edit": '{"amount": 3}'}).json()["status"] == "queued"


def test_of_many_answers_at_once_one_counts(site, either_database):
    run = site.waiting()
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(site.api.post, [f"/api/runs/{run}/{verb}" for verb in ("approve", "reject") * 3])
        assert sorted(answer.status_code for answer in answers) == [200, *[409] * 5]
    assert len(site.api.get(f"/api/runs/{run}").json()["approvals"]) == 1


def test_trigger_cancel_and_retry(site, either_database):
    triggered = site.api.post("/api/schedules/morning-brief/trigger").json()
    assert (triggered["status"], triggered["trigger"], triggered["commit"]) == ("queued", "manual", site.commits[-1])
    address = f"/api/runs/{triggered['id']}"
    assert site.api.post(f"{address}/retry").status_code == 409
    assert site.api.post(f"{address}/cancel").json()["status"] == "cancelled"
    assert site.api.post(f"{address}/cancel").status_code == 409
    retried = site.api.post(f"{address}/retry").json()
    assert (retried["status"], retried["attempt"], len(site.wakes)) == ("queued", 2, 3)

    refused = site.api.post(f"/api/runs/{site.add(status='failed', pin={})}/retry")
    assert refused.status_code == 409 and "cronograph runs retry" in refused.json()["hint"]


def test_pause_and_resume(site):
    def paused():
        return [one["name"] for one in site.api.get("/api/schedules").json() if one["paused"]]

    assert site.api.post("/api/schedules/agent-papers/pause").status_code == 204
    assert paused() == ["agent-papers"]
    site.api.post("/api/schedules/agent-papers/resume")
    assert paused() == []


def test_status_tells_of_a_rejected_commit(site):
    with site.state.database.write() as connection:
        deployment.put(connection, tried_commit="f" * 40, tried=now(), rejection="Lint found an error.")
    status = site.api.get("/api/status").json()
    assert (status["applied"]["commit"], status["rejected"]["reason"]) == (site.commits[-1], "Lint found an error.")
    assert [worker["name"] for worker in status["workers"]] == ["ops-1"]
    assert "Lint found an error." in site.api.get("/").text


def test_metrics_agree_with_the_records(site, project, either_database):
    newest = site.fill(30)
    with site.state.database.write() as connection:
        connection.execute(tables.outbox.update().where(tables.outbox.c.run_id == newest).values(status="pending"))
    samples = [
        one for family in text_string_to_metric_families(site.api.get("/metrics").text) for one in family.samples
    ]

    def total(name, **labels):
        return sum(s.value for s in samples if s.name == f"cronograph_{name}" and labels.items() <= s.labels.items())

    runs, schedule = project.runs(), site.row(newest).schedule
    assert (total("runs"), total("runs", status="succeeded")) == (30, len(project.runs("succeeded")))
    assert round(total("cost_usd_total"), 6) == round(sum(run["cost_usd"] for run in runs), 6)
    assert total("input_tokens_total") == sum(run["input_tokens"] for run in runs)
    assert total("last_success_timestamp_seconds", schedule=schedule) == site.row(newest).finished.timestamp()
    assert total("lateness_seconds", schedule=schedule) == 0.2
    assert (total("outbox_messages", status="pending"), total("workers")) == (1, 1)


def test_health_fails_with_the_scheduler_and_with_the_database(site):
    assert site.stranger.get("/healthz").json() == {"scheduler": "ok", "database": "ok"}
    site.faults.append("The clock has stopped.")
    failing = site.stranger.get("/healthz")
    assert (failing.status_code, failing.json()) == (503, {"scheduler": "failing", "database": "ok"})
    assert site.api.get("/healthz").json()["faults"] == ["The clock has stopped."]

    site.faults.clear()
    site.state.database.close()
    site.state.ledger_file.write_text("No longer a database. " * 100)
    failing = site.stranger.get("/healthz")
    assert (failing.status_code, failing.json()) == (503, {"scheduler": "ok", "database": "failing"})
    assert [site.api.get(path).status_code for path in ("/", "/api/runs", "/metrics")] == [503] * 3


def test_a_body_that_would_start_a_run_may_have_no_unknown_key(site):
    run = site.waiting()
    for address in (
        "schedules/morning-brief/trigger",
        *(f"runs/{run}/{act}" for act in ("approve", "reject", "retry")),
    ):
        refused = site.api.post(f"/api/{address}", json={"input": {}})
        assert (refused.status_code, refused.json()["error"]) == (400, "The body has an unknown field, 'input'.")
    assert site.wakes == []


def test_a_trigger_s_inputs_are_checked_and_go_over_the_schedule_s(site, project, either_database):
    inputs = {"place": {"type": "string"}, "days": {"type": "integer"}, "tone": {"type": "string", "default": "dry"}}
    text = "{{ inputs.place }} {{ inputs.days }} {{ inputs.tone }}"
    project.workflow(flow("q -> out", {"inputs": inputs}, out=node("output", text=text)))
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "inputs": {"place": "Oslo", "days": 1}})
    project.commit()
    site.live = history.apply(project, site.state)
    for given, said in {
        '{"day": 3}': "Did you mean 'days'?",
        '{"days": "three"}': "The input 'days' of 'w' is wrong.",
        '{"days": NaN}': "finite",
        "[]": "`inputs`",
    }.items():
        refused = site.api.post("/api/schedules/s/trigger", content=f'{{"inputs": {given}}}')
        assert refused.status_code == 400 and said in refused.text
    assert project.runs() == []
    run = site.api.post("/api/schedules/s/trigger", json={"inputs": {"days": 3, "tone": "{{ 6 * 7 }}"}}).json()
    assert run["inputs"] == {"place": "Oslo", "days": 3, "tone": "{{ 6 * 7 }}"}
    project.cli("runs cancel", run["id"])
    assert project.cli("runs retry --json", run["id"])["answer"] == "Oslo 3 {{ 6 * 7 }}"


def test_an_input_that_the_ledger_would_not_keep_whole_is_refused(site, project):
    project.workflow(flow("q -> g, g.allowed -> out, g.blocked -> out2", g=node("guard", rules={"email": "block"})))
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d"})
    project.commit()
    site.live = history.apply(project, site.state)
    refused = site.api.post("/api/schedules/s/trigger", json={"inputs": {"text": "Ask kim@example.com"}})
    assert refused.status_code == 400 and "'text'" in refused.text and "kim@" not in refused.text
    assert project.runs() == []
    queued = site.api.post("/api/schedules/s/trigger", json={"inputs": {"text": f"Ask {site.token}"}})
    assert queued.status_code == 202 and site.token not in queued.text + str(project.runs())
