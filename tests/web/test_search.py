from playwright.sync_api import expect

from runner.ledger import runs
from tests.web.test_pages import read, words


def ended(site, answer, status="succeeded"):
    run = site.row(site.add(status="running"))
    with site.state.database.write() as connection:
        runs.end(connection, run, status=status, answer=answer)
    return run.id


def test_the_api_gives_what_the_command_does_a_page_at_a_time(site, project, either_database):
    ids = [ended(site, answer) for answer in ("C++ one", "C two", "C++ three", "C++ four")]
    first = site.api.get("/api/runs", params={"q": "c++", "limit": 2})
    rest = site.api.get(first.links["next"]["url"])
    assert first.json() + rest.json() == project.cli("runs search c++ --json") and not rest.links
    assert [(run["id"], run["excerpt"]) for run in rest.json()] == [(ids[0], "C++ one")]
    assert site.api.get("/api/runs?q=two&status=failed").json() == site.api.get("/api/runs?q=%22%00*").json() == []
    for query in ("q=%00", f"q={'a' * 1001}", "q=two&schedule=nope"):
        assert site.api.get(f"/api/runs?{query}").status_code == 400
    assert site.stranger.get("/api/runs?q=two").status_code == 401


def test_the_query_and_the_excerpt_stay_text(site):
    ended(site, '"><script>alert(1)</script> at the Café in 東京都, v1.2')
    page = read(site.api, '/runs?q="><script> cafe 東京 1.2')
    assert page.xpath("//main//script") == [] and page.xpath("//input[@name='q']/@value") == [
        '"><script> cafe 東京 1.2'
    ]
    assert page.xpath("//mark/text()") == ["script", "script", "Café", "東京", "1.2"]
    assert "No runs match." in words(read(site.api, "/runs?q=tunnel"))
    assert len(read(site.api, "/runs?q=+").xpath("//table[@class='runs']/tbody/tr")) == 1


def test_a_search_on_a_phone_by_keyboard_alone(site, page):
    wanted = ended(site, f"The viaduct is open. https://example.com/{'x' * 300}")
    ended(site, "The viaduct is shut.", "degraded")
    ended(site, "The ferry sails.")
    page.context.add_cookies(
        [{"name": name, "value": value, "url": site.url} for name, value in site.browser.cookies.items()]
    )
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{site.url}/runs")

    def tab_to(locator):
        for _ in range(20):
            page.keyboard.press("Tab")
            if locator.evaluate("one => one === document.activeElement"):
                return
        raise AssertionError("The keyboard does not reach it.")

    tab_to(page.get_by_role("searchbox", name="Search answers and item titles"))
    page.keyboard.type("Viaduct\n")
    expect(page.locator(".hits mark")).to_have_text(["viaduct", "viaduct"])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    tab_to(page.get_by_label("Result"))
    page.keyboard.type("succ")
    tab_to(page.get_by_role("button", name="Search"))
    page.keyboard.press("Enter")
    expect(page.locator(".hits li")).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_have_value("Viaduct")
    tab_to(page.locator(".hits a"))
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site.url}/runs/{wanted}")
