"""What is approved is what is on the screen, in a real browser."""

import pytest
from playwright.sync_api import expect

from runner.ledger import tables
from tests.support.flows import flow, node
from tests.web import history


@pytest.fixture(params=["scripts", "no scripts"])
def tab(request, site, page):
    context = page.context.browser.new_context(java_script_enabled=request.param == "scripts", base_url=site.url)
    context.add_cookies(
        [{"name": name, "value": value, "url": site.url} for name, value in site.browser.cookies.items()]
    )
    return context.new_page()


def edit(tab, text):
    tab.get_by_text("Edit before approving").click()
    tab.get_by_label("Text to approve").fill(text)


def press(tab, name):
    """Of the buttons that can be seen, only one may have this in its name."""
    with tab.expect_navigation() as navigation:
        tab.get_by_role("button", name=name).click()
    return navigation.value.status


def edits(site):
    with site.state.database.read() as connection:
        rows = connection.execute(tables.approvals.select().order_by(tables.approvals.c.id))
        return [row.edit for row in rows if row.decision == "approved"]


@pytest.mark.parametrize("stale", [False, True])
def test_going_back_brings_no_abandoned_edit_to_the_next_draft(site, tab, stale):
    run = site.waiting("First.")
    tab.goto(f"/runs/{run}")
    edit(tab, "Abandoned.")
    if stale:
        tab.route(
            "**/runs/*", lambda route: route.abort() if route.request.resource_type == "fetch" else route.fallback()
        )
        site.api.post(f"/api/runs/{run}/reject")
        history.ask(site.state, run, "Second.")
        assert press(tab, "Approve") == 409
    else:
        tab.get_by_label("Note").fill("Again.")
        press(tab, "Reject")
        history.ask(site.state, run, "Second.")
    tab.go_back()
    if "First." in tab.locator("main").inner_text():
        tab.reload()
    expect(tab.locator(".candidate")).to_have_text("Second.")
    typed = [tab.locator(f"[name={name}]").input_value() for name in ("edit", "note")]
    press(tab, "Approve")
    assert (edits(site), typed) == ([None], ["Second.", ""])


def test_an_edit_counts_only_while_its_box_is_open(site, tab):
    run = site.waiting("First.")
    tab.goto(f"/runs/{run}")
    edit(tab, "Out of sight.")
    tab.get_by_text("Edit before approving").click()
    press(tab, "Approve")
    history.ask(site.state, run, "Second.")
    tab.goto(f"/runs/{run}")
    edit(tab, "In sight.")
    press(tab, "Approve")
    assert edits(site) == [None, ["In sight."]]


def test_a_refused_edit_stays_in_its_box_to_be_corrected(site, project, tab):
    writer = node("agent", output_schema={"type": "object", "required": ["score"]})
    project.workflow(flow("q -> a -> ok, ok.approved -> out, ok.rejected -> out2", a=writer, ok=node("approval")))
    run = project.run(replies={"a": [{"data": {"score": 1}}]}, code=3)["id"]
    refused = site.api.post(f"/api/runs/{run}/approve", json={"edit": '{"mark": 2}'})
    assert refused.status_code == 400 and "score" in refused.json()["error"]
    tab.goto(f"/runs/{run}")
    edit(tab, '{"mark": 2}')
    assert press(tab, "Approve") == 400
    expect(tab.get_by_role("alert")).to_contain_text("score")
    expect(tab.get_by_label("Text to approve")).to_have_value('{"mark": 2}')
    tab.get_by_label("Text to approve").fill('{"score": 2}')
    press(tab, "Approve")
    assert edits(site) == [[{"score": 2}]]
