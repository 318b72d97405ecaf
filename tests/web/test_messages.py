import pytest
from playwright.sync_api import expect

from tests.support.news import feed, story

TEXT = (
    "The harbour line reopens on 9 March, the transport office said on Sunday. Its bridge was closed for a month "
    f"while crews replaced the bearings. <script>alert(1)</script> See https://example.com/{'long' * 40}"
)


@pytest.fixture
def run(site, project):
    project.write("workflows/a.json", feed("a", story("Line reopens", text=TEXT), story("Short", text="Too short.")))
    project.workflow("""
        nodes:
          news: {type: fetch, sources: [{feed: a.json}]}
          sum: {type: summarise, instructions: Write for <b>commuters</b>.}
          brief: {type: brief, sections: {sum: News}}
          out: {type: output}
        edges: [news -> sum -> brief -> out]
    """)
    return project.run(replies={"sum": ["It reopens on 19 March.", "It reopens on 9 March."]})["id"]


def test_the_api_gives_what_the_command_prints(site, project, run):
    given, printed = (
        site.api.get(f"/api/runs/{run[:6]}/messages").json(),
        project.cli("runs show --messages --json", run),
    )
    assert given == {key: printed[key] for key in ("messages", "stories", "messages_note")}
    assert len(given["messages"]) == 2
    assert site.stranger.get(f"/api/runs/{run}/messages").status_code == 401
    assert site.api.get("/api/runs/ffffffff/messages").status_code == 404


def test_messages_stay_text_and_need_a_token(site, run):
    for path in ("", "/calls/2", "/stories/1"):
        shown = site.browser.get(f"/runs/{run}{path}").text
        assert "Write for &lt;b&gt;commuters" in shown
        assert "<script>alert" not in shown
        assert "commuters" not in site.stranger.get(f"/runs/{run}{path}").text
    for path in ("calls/0", "calls/3", "stories/3"):
        assert site.browser.get(f"/runs/{run}/{path}").status_code == 404


@pytest.mark.long
def test_a_story_leads_to_its_call_and_its_text_by_keyboard_on_a_phone(site, run, page, tmp_path):
    def press(target):
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail("The keyboard does not reach it.")

    def fits(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 375, "height": 700})
    page.context.add_cookies(
        [{"name": name, "value": value, "url": site.url} for name, value in site.browser.cookies.items()]
    )
    page.goto(f"{site.url}/runs/{run}")
    press(page.locator("summary", has_text="summarise"))
    expect(page.locator(".message.reply pre")).to_have_text(["It reopens on 19 March.", "It reopens on 9 March."])
    expect(page.locator(".message.reply pre").last).to_be_visible()
    assert fits("run")
    page.reload()
    press(page.get_by_role("link", name="The call that wrote it"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Call 2 of 2")
    assert fits("call")
    press(page.get_by_role("link", name="Line reopens"))
    expect(page.locator("#story pre")).to_have_text(["It reopens on 9 March.", f"Line reopens\n{TEXT}"])
    assert fits("story")
