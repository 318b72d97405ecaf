import os
from datetime import UTC, datetime, timedelta

import feedparser
import lxml.etree
import lxml.html
import pytest

from runner.content.items import make_item
from runner.core.times import now
from runner.ledger import journal, tables
from runner.web.run_diagram import path_taken
from tests.web import history

HOSTILE = (
    "# <script>alert(1)</script>\n\n[link](javascript:alert(1)) ![pixel](https://example.com/p.png) "
    '<img src=x onerror=alert(1)> "></textarea><form action="https://example.com"> {{ 7 * 7 }} \x1b \uffff ]]>'
)


def read(client, address):
    response = client.get(address)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def question(site, run):
    """The fields that a browser would send."""
    (form,) = read(site.browser, f"/runs/{run}").xpath("//form[@data-question]")
    return dict(form.form_values())


def test_every_page_explains_an_empty_ledger(site):
    for address, said in {
        "/": "No runs yet",
        "/runs": "No runs yet.",
        "/cost": "No model was called",
        "/schedules/morning-brief": "No briefs yet.",
    }.items():
        assert said in words(read(site.api, address))
    site.live = None
    assert "No schedules yet." in words(read(site.api, "/"))
    assert site.api.post("/api/schedules/morning-brief/trigger").status_code == 404


def test_every_link_leads_to_a_page(site, either_database):
    site.fill(12)
    site.waiting({"score": 4})
    for status in ("queued", "cancelled"):
        site.add(status=status, finished=now() if status == "cancelled" else None)
    site.add(status="skipped", reason="budget", finished=now())
    seen, ahead = set(), {"/"}
    while ahead:
        seen.add(address := ahead.pop())
        response = site.browser.get(address)
        assert response.status_code == 200, address
        if "html" in response.headers["content-type"]:
            links = lxml.html.fromstring(response.text).xpath("//@href | //@src")
            ahead |= {link for link in links if link.startswith("/") and "graph.svg" not in link} - seen
    assert len([address for address in seen if address.startswith("/runs/")]) == 16


def test_the_overview_says_what_needs_attention(site, project):
    newest = site.fill()
    page = read(site.api, "/")
    assert words(page.find(".//h1")) == "Everything is on schedule"
    spent = next(one for one in project.cli("schedules list --json") if one["name"] == "morning-brief")["month_usd"]
    (row,) = page.xpath("//li[@class='schedule'][.//a='morning-brief']")
    assert "At 07:00 every day (Europe/Oslo)" in words(row) and len(row.xpath(".//ol//a")) == 24
    assert abs(float(row.xpath("./div[last()]/strong/text()")[0][1:]) - spent) <= 0.005
    assert "Add two feeds" in words(page) and "ops-1" in words(page)

    site.waiting()
    assert words(read(site.api, "/").find(".//h1")) == "An approval waits for you"
    site.add(status="failed", finished=now(), error={"node": None, "kind": "model", "message": "No reply."})
    assert "1 schedule needs a look morning-brief failed" in words(read(site.api, "/"))
    with site.state.database.write() as connection:
        connection.execute(tables.outbox.update().where(tables.outbox.c.run_id == newest).values(status="failed"))
    page = words(read(site.api, "/"))
    assert "2 schedules need a look" in page and "A delivery failed." in page


def test_a_real_run_shows_its_path_calls_and_answer(site, project):
    usage = {"input_tokens": 1000, "output_tokens": 500}
    replies = {"summarise": ["Short."], "write": [{"text": "# Hello", "usage": usage}], "review": [{"verdict": "pass"}]}
    run = project.run(None, "--model", "openai:gpt-4o-mini", name="digest", replies=replies)
    page = read(site.api, f"/runs/{run['id']}")
    assert page.xpath("//article//h2/text()") == ["Hello"]
    nodes = ["news", "each", "summarise", "stories", "write", "review", "brief"]
    assert page.xpath("//summary//strong/text()") == nodes
    assert words(page.xpath("//summary[.//strong='write']")[0]).endswith("1,500 $0.00045")
    with site.state.database.read() as connection:
        marks, edges = path_taken(site.live.repo.workflow("digest"), journal.read_steps(connection, run["id"]), [])
    assert marks == dict.fromkeys(nodes, "ran")
    assert len(edges) == 6 and ("review", "revise", "write", "feedback") not in edges

    project.workflow(history.DIGEST.replace("review", "renamed"), "digest")
    drawing = "".join(lxml.etree.fromstring(site.api.get(page.xpath("//img/@src")[0]).content).itertext())
    assert "review" in drawing and "renamed" not in drawing


def test_the_commit_that_raised_the_bill_stands_out(site, either_database):
    site.fill()
    page = read(site.api, "/cost")
    (note,) = page.xpath("//p[@class='note warn']")
    assert f"At {site.commits[2][:7]} “Write the brief with a larger model”, a run of morning-brief" in words(note)
    assert page.xpath("//tr[@class='steep']//code/@title") == [site.commits[2]]
    assert site.api.get("/cost?days=0").status_code == 400


def test_an_unknown_price_never_reads_as_free(site):
    site.fill(6)
    with site.state.database.write() as connection:
        connection.execute(tables.calls.update().values(cost_usd=None))
    page = words(read(site.api, "/cost"))
    assert "no known price" in page and "$0.00" not in page


def test_a_free_model_costs_nothing(site):
    site.fill(6)
    with site.state.database.write() as connection:
        connection.execute(tables.calls.update().values(cost_usd=0))
    assert words(read(site.api, "/cost").find(".//h1")) == "$0.00 in 30 days"


def test_text_from_feeds_and_models_stays_text(site):
    error = {"node": HOSTILE, "kind": "model", "message": HOSTILE}
    warnings = [{"node": None, "message": HOSTILE}]
    done = site.add(status="degraded", answer=HOSTILE, brief=HOSTILE, finished=now(), warnings=warnings)
    failed = site.add(status="failed", error=error, finished=now(), inputs={"text": HOSTILE})
    waiting = site.waiting(HOSTILE, message=HOSTILE)
    feed = site.api.get("/schedules/morning-brief/feed.atom").content
    content = lxml.etree.fromstring(feed).findtext(".//{*}content")
    addresses = ["/", "/schedules/morning-brief", *(f"/runs/{run}" for run in (done, failed, waiting))]
    for page in (lxml.html.fromstring(content), *(read(site.api, address).find(".//main") for address in addresses)):
        assert "<script>alert(1)</script>" in words(page)
        assert not page.xpath(".//script | .//*[@onerror] | .//img[not(starts-with(@src, '/runs/'))]")
        assert all(link.startswith(("/", "https://")) for link in page.xpath(".//@href"))
        assert all(action.startswith("/") for action in page.xpath(".//@action"))


def test_a_form_answers_only_the_question_that_it_showed(site):
    run = site.waiting("First.")
    first = question(site, run)
    site.browser.post(f"/runs/{run}/answer", data=first | {"decision": "reject", "note": "Say\r\nmore."})
    assert site.browser.post(f"/runs/{run}/answer", data=first | {"decision": "approve"}).status_code == 409
    history.ask(site.state, run, "Second.")
    assert site.browser.post(f"/runs/{run}/answer", data=first | {"decision": "approve"}).status_code == 409
    (decided,) = site.api.get(f"/api/runs/{run}").json()["approvals"]
    assert (decided["decision"], decided["note"], decided["by"]) == ("rejected", "Say\nmore.", "Reviewer")


def test_only_a_changed_text_counts_as_an_edit(site):
    run = site.waiting("One.\nTwo.\x07")

    def approve(change):
        fields = question(site, run)
        fields |= {"decision": "edit", "edit": change(fields["edit"]).replace("\n", "\r\n")}
        return site.browser.post(f"/runs/{run}/answer", data=fields).status_code

    assert [approve(lambda text: ""), approve(lambda text: text)] == [400, 303]
    history.ask(site.state, run, "One.")
    assert approve(lambda text: f"{text}\nThree.") == 303
    with site.state.database.read() as connection:
        assert [row.edit for row in connection.execute(tables.approvals.select())] == [None, ["One.\nThree."]]


def test_the_buttons_act(site):
    def press(address, label):
        (action,) = read(site.browser, address).xpath(f"//form[button='{label}']/@action")
        return site.browser.post(action).headers["location"]

    schedule = "/schedules/morning-brief"
    run = press(press(press(schedule, "Pause"), "Resume"), "Run now")
    assert press(press(run, "Cancel run"), "Retry") == run
    assert site.api.get(f"/api{run}").json()["attempt"] == 2


def test_retry_is_offered_only_where_it_would_be_accepted(site):
    def offered(trigger):
        page = read(site.browser, f"/runs/{site.add(status='failed', trigger=trigger)}")
        return bool(page.xpath("//form[button='Retry']"))

    assert [offered(trigger) for trigger in ("manual", "eval", "replay")] == [True, False, False]


def test_a_feed_key_opens_its_own_feed_and_nothing_else(site, project):
    site.fill()
    archive = read(site.api, "/schedules/morning-brief")
    (address,) = archive.xpath("//a[.='Atom feed']/@href")
    feed = feedparser.parse(site.stranger.get(address).content)
    briefs = [run for run in project.runs() if run["schedule"] == "morning-brief" and run["answer"]]
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert [entry.link for entry in feed.entries] == [f"{site.url}/runs/{run['id']}" for run in briefs[:20]]
    assert feed.entries[0].title == briefs[0]["answer"].splitlines()[0][2:]
    key = address.partition("?")[2]
    for other in ("/schedules/agent-papers/feed.atom", "/schedules/morning-brief", "/api/runs"):
        assert site.stranger.get(f"{other}?{key}").status_code == 401

    older = read(site.api, "/schedules/morning-brief" + archive.xpath("//a[@rel='next']/@href")[0])
    assert older.xpath("//h3/a/@href") == [f"/runs/{run['id']}" for run in briefs[20:]]


def test_no_target_s_address_shows(site, project):
    os.environ["HOOK"] = "https://example.com/hook/a-secret-in-the-address"
    targets = [{"webhook": "${HOOK}"}, {"webhook": "https://example.com/written-out"}]
    project.write("schedules/hooked.yaml", {"workflow": "digest", "every": "1h", "deliver": targets, "alert": targets})
    project.commit()
    site.live = history.apply(project, site.state)
    run = site.api.post("/api/schedules/hooked/trigger").json()["id"]
    for address in ("/", "/schedules/hooked", f"/runs/{run}", "/api/runs", "/api/schedules", "/metrics"):
        shown = site.api.get(address).text
        assert "hooked" in shown and "example.com" not in shown


@pytest.mark.parametrize(("zone", "time"), [("Asia/Tokyo", "07:00 JST"), ("Asia/Dubai", "02:00 UTC+04")])
def test_every_page_gives_a_run_the_same_time_and_names_its_zone(site, project, zone, time):
    project.write("schedules/far.yaml", {"workflow": "digest", "cron": "0 7 * * *", "timezone": zone})
    project.commit()
    site.live = history.apply(project, site.state)
    due = datetime(2024, 3, 4, 22, tzinfo=UTC)
    done = {"status": "succeeded", "answer": "Hi.", "brief": "Hi.", "due": due, "started": due, "finished": due}
    run = site.add(**site.live.columns("far"), **done)
    for address in ("/", "/runs", "/schedules/far", f"/runs/{run}"):
        times = read(site.api, address).xpath("//time[@datetime='2024-03-04T22:00:00Z']/text()")
        assert {text for text in times if not text.endswith("ago")} == {f"Tue 5 Mar 2024, {time}"}


def spend_at(site, commit, days_ago, runs, usd=0.1, empty=0):
    """Slots an hour apart. The first `runs` call a model, and `empty` more do not."""
    for number in range(runs + empty):
        at = now() - timedelta(days=days_ago, hours=-number)
        times = {"due": at, "created": at, "finished": at}
        run = site.add(status="succeeded", commit=commit, known_cost_usd=usd * (number < runs), **times)
        call = {"run_id": run, "key": "a@0:0", "node": "a", "model": "m", "workflows": "/", "answered": True}
        if number < runs:
            with site.state.database.write() as connection:
                connection.execute(
                    tables.calls.insert(), call | {"schedule": "morning-brief", "at": at, "cost_usd": usd}
                )


def retime(project, cron):
    project.edit("schedules/morning-brief.yaml", "0 7 * * *", cron)
    return project.commit()


def test_a_commit_that_fires_more_often_stands_out_on_a_phone(site, project, page):
    spend_at(site, site.commits[0], 9, 3)
    spend_at(site, site.commits[1], 6, 1)
    spend_at(site, often := retime(project, "0 7-16 * * *"), 2, 1)
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_extra_http_headers({"authorization": f"Bearer {site.token}"})
    page.goto(f"{site.url}/cost")
    (note,), (row,) = (page.locator(part).all_inner_texts() for part in (".note.warn", ".steep"))
    assert f"At {often[:7]}" in note and "from about $0.10 to $1.00 a day: 10.0 times as much" in note
    assert "+900%" in row and page.evaluate("document.documentElement.scrollWidth") == 360


def test_paying_for_more_of_the_same_slots_is_a_rise(site):
    spend_at(site, site.commits[0], 9, 2, empty=8)
    spend_at(site, site.commits[1], 5, 10)
    (note,) = read(site.api, "/cost").xpath("//p[@class='note warn']")
    assert "from about $0.02 to $0.10 a day" in words(note)


def test_firing_more_often_is_no_rise_if_the_new_slots_cost_nothing(site, project, either_database):
    spend_at(site, site.commits[0], 9, 3)
    spend_at(site, retime(project, "0 7-16 * * *"), 5, 2, empty=18)
    page = read(site.api, "/cost")
    assert not page.xpath("//p[@class='note warn']")
    assert words(page.xpath("//table[@class='commits']//tr[td]")[0]).count("$0.10 +0%") == 2


def test_a_run_says_why_each_item_was_quoted(site):
    run = site.add(status="succeeded", finished=now())
    item = make_item(id="a", title="<b>Ferry</b>", source="") | {"checked": "quoted", "quoted_because": "It is short."}
    with site.state.database.write() as connection:
        for name in ("short", "top"):
            step = {"key": f"{name}@0", "node": name, "scope": "", "position": [0], "port": "out", "shown": True}
            step["value"] = [item, item | {"title": "Pool", "checked": "passed"}]
            connection.execute(tables.steps.insert().values(run_id=run, key=step["key"], step=step))
    shown = read(site.api, f"/runs/{run}").xpath("//*[@id='quoted']//li")
    assert list(map(words, shown)) == ["<b>Ferry</b> It is short."]
