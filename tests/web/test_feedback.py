import contextlib
import os
import re
from datetime import timedelta

import httpx
import pytest
from playwright.sync_api import expect

from runner.core.times import now
from runner.ledger import pruning
from runner.ledger.feedback import LONGEST_NOTE, MOST_NOTES
from tests.support import feedback
from tests.support.project import until


@pytest.fixture
def sent(project, site):
    feedback.write_repo(project)
    project.commit()
    feedback.serve_pages_at(project, site.url)
    return feedback.deliver(project)


def marks(project, *more):
    return [(one["title"], one["mark"], one["notes"]) for one in project.cli("feedback --json", *more)]


def test_only_the_button_marks_and_only_once(either_database, project, site, sent):
    opened = [site.stranger.request(method, sent.wrong[0]) for method in ("GET", "HEAD")]
    assert [one.status_code for one in opened] == [200, 200] and marks(project) == []
    for _ in range(2):
        assert "is marked as wrong" in site.stranger.post(sent.wrong[0], data={"note": "Not\0 <b>cars"}).text
        site.stranger.post(sent.useful[1])
    assert marks(project) == [("A second ferry", "useful", []), ("Bridge reopens", "wrong", ["Not <b>cars"])]
    assert site.api.get("/api/feedback").json() == project.cli("feedback list --json")
    for by, name in (("schedule", "s"), ("source", "town"), ("commit", sent.record["commit"])):
        counted = [{by: name, "useful": 1, "wrong": 1}]
        assert site.api.get(f"/api/feedback?by={by}").json() == project.cli(f"feedback --by {by} --json") == counted
        assert [len(marks(project, f"--{by}", one)) for one in (name[:7], "%")] == [2, 0]
        assert f'href="/feedback?{by}={name}"' in site.browser.get("/feedback").text
    assert [len(marks(project, *more)) for more in (["--mark=wrong"], ["--limit=1"], ["--since=2999-01-01"])] == [
        1,
        1,
        0,
    ]
    assert "Not &lt;b&gt;cars" in site.browser.get("/feedback?mark=wrong&days=1").text
    assert site.api.get("/api/feedback?source=%00").status_code == 400

    with site.state.database.write() as connection:
        pruning.prune(connection, now() + timedelta(days=1), 100)
    assert project.cli("feedback forget --json", feedback.story_id(sent.useful[1])[:5]) == {"marks": 1}
    assert [site.stranger.post(link).status_code for link in sent.wrong] == [200, 410]
    assert [one["status"] for one in project.cli("feedback to-eval --json")] == ["added"]


def test_pruning_ends_the_links_of_unmarked_stories(site, sent):
    site.stranger.post(sent.useful[0])
    with site.state.database.write() as connection:
        pruning.prune(connection, now() + timedelta(days=1), 100)
    assert [site.stranger.get(link).status_code for link in sent.wrong] == [200, 410]


def test_a_link_opens_its_story_and_nothing_else(project, site, sent):
    for client in (site.stranger, site.browser):
        opened = client.get(sent.wrong[0])
        assert feedback.WRONG in opened.text and "ferry" not in opened.text and "set-cookie" not in opened.headers
        assert re.findall(r'<a [^>]*href="(.*?)"', opened.text) == ["https://town.example/bridge"]
    link, first, second = sent.wrong[0], *map(feedback.story_id, sent.wrong)
    altered = [link[:-1], f"{link}0", f"{link}é", link.replace("/wrong/", "/useful/"), link.replace(first, second)]
    for address in (*altered, link.rpartition("/")[0]):
        for refused in (site.stranger.get(address), site.stranger.post(address)):
            assert refused.status_code in (403, 404) and "<a " not in refused.text and "bridge" not in refused.text
    assert site.stranger.post(link, headers={"origin": "https://example.com"}).status_code == 403
    as_a_token = {"authorization": f"Bearer {link.rpartition('/')[2]}"}
    assert {site.stranger.get(path, headers=as_a_token).status_code for path in ("/feedback", "/api/feedback")} == {401}
    assert marks(project) == []


def test_what_a_link_can_store_is_bounded(project, site, sent):
    refused = site.stranger.post(sent.wrong[0], data={"note": "x" * (LONGEST_NOTE + 1)})
    assert (refused.status_code, marks(project)) == (400, []) and "x" * LONGEST_NOTE in refused.text
    answers = [site.stranger.post(sent.wrong[0], data={"note": number}).text for number in range(MOST_NOTES + 1)]
    assert ["was not kept" in answer for answer in answers] == [False] * MOST_NOTES + [True]
    assert marks(project) == [("Bridge reopens", "wrong", [str(number) for number in range(MOST_NOTES)])]


def test_a_link_works_on_another_server_of_the_ledger_with_another_token(project, site, sent):
    path = sent.useful[0].removeprefix(site.url)
    os.environ["CRONOGRAPH_TOKEN"] = "quite-another-token-than-before"
    with contextlib.ExitStack() as stack:
        site.start(stack)
        assert site.stranger.post(path).status_code == 200
    assert marks(project) == [("Bridge reopens", "useful", [])]


def test_a_daemon_links_to_its_public_address_and_takes_marks_after_a_restart(project):
    feedback.write_repo(project, every="2s", cron=None)
    project.edit("schedules/s.yaml", "cron: null\n", "")
    project.edit("workflows/w.yaml", "{type: summarise, words: 20}", "{type: rank}")
    project.commit()
    daemon = project.start("daemon --listen 0 --public-url", feedback.PAGES)
    until(lambda: daemon.events("delivery.sent"), 180)
    daemon.terminate()
    daemon.wait(120)
    link = feedback.links((project.home / "out/brief.md").read_text(), "wrong")[0]
    assert link.startswith(feedback.PAGES)
    daemon = project.start("daemon --listen 0")
    url = until(lambda: daemon.events("daemon.started"), 180)[0]["url"]
    assert httpx.post(link.replace(feedback.PAGES, url), timeout=60).status_code == 200
    assert len(marks(project)) == 1 and link.rpartition("/")[2] not in daemon.log()


def test_marking_and_reading_the_marks_on_a_phone_by_keyboard(project, site, sent, page):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def tab_to(element):
        for _ in range(30):
            page.keyboard.press("Tab")
            if element.evaluate("one => one === document.activeElement"):
                return
        pytest.fail("Tab never reached it.")

    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(sent.wrong[0])
    tab_to(page.get_by_label("What is wrong?"))
    page.keyboard.type("Walkers" + "!" * 80)
    assert fits() and marks(project) == []
    tab_to(page.get_by_role("button", name="Mark as wrong"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("marked as wrong")

    page.goto(f"{site.url}/feedback")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.type("Kim")
    tab_to(page.get_by_label("Token"))
    page.keyboard.type(f"{site.token}\n")
    expect(page.locator("#marks blockquote")).to_contain_text("Walkers!")
    assert fits()
    tab_to(page.get_by_role("link", name="town"))
    page.keyboard.press("Enter")
    expect(page.locator("#heading")).to_contain_text("Source: town")
