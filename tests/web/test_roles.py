import contextlib
import logging
import re

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from runner.language.tokens import ROLES
from runner.web import roles
from runner.web.server import create_app
from runner.web.site import Backend
from tests.web import history

NAMES = {"read": "wall", "approve": "kim", "operate": "ops"}
VALUES = {role: f"the-value-of-{name}-0123456789" for role, name in NAMES.items()}
SCHEDULE = "/schedules/morning-brief"


def declare(project, site, **changes):
    tokens = {name: {"role": role, "token": f"${{KEY_{name}}}"} for role, name in NAMES.items()} | changes
    project.write("cronograph.yaml", {"timezone": "UTC", "tokens": {name: one for name, one in tokens.items() if one}})
    project.commit()
    site.live = history.apply(project, site.state)


@pytest.fixture
def team(project, site):
    project.write(".gitignore", ".env")
    project.write(".env", "".join(f"KEY_{NAMES[role]}={value}\n" for role, value in VALUES.items()))
    declare(project, site)
    with contextlib.ExitStack() as stack:

        def signed_in(role):
            client = stack.enter_context(httpx.Client(base_url=site.url, headers={"origin": site.url}, timeout=60))
            assert client.post("/sign-in", data={"token": VALUES[role], "name": "Someone else"}).status_code == 303
            return client

        site.signed_in = signed_in
        yield site


def bearer(role):
    return {"authorization": f"Bearer {VALUES[role]}"}


def test_every_route_has_a_role_and_refuses_the_roles_below_it(team):
    app = create_app(Backend(team.state, lambda: None, list, lambda: None))
    routes = {f"{method} {one.path}" for one in iter_route_contexts(app.routes) for method in one.methods or ["GET"]}
    assert {route.replace("HEAD ", "GET ") for route in routes} == roles.NEEDED.keys()
    assert [route for route, role in roles.NEEDED.items() if role == "read" and "GET " not in route] == [
        "POST /sign-out"
    ]
    for route, needed in roles.NEEDED.items():
        if needed != roles.OPEN:
            method, path = re.sub(r"\{.*?\}", "abcd", route).replace("/static", "/static/refresh.js").split()
            assert team.stranger.request(method, path).status_code == 401, route
            for role in ROLES:
                status = team.stranger.request(method, path, headers=bearer(role)).status_code
                assert status != 401 and (status == 403) == (ROLES.index(role) < ROLES.index(needed)), (route, role)


@pytest.mark.parametrize("route", ["GET /api/status", "GET /healthz"])
def test_a_route_with_no_role_is_closed_to_all_but_the_shared_token(team, monkeypatch, route):
    monkeypatch.delitem(roles.NEEDED, route)
    path = route.split()[1]
    answers = team.stranger.get(path), team.stranger.get(path, headers=bearer("operate")), team.api.get(path)
    assert [answer.status_code for answer in answers] == [401, 403, 200]


def test_the_record_says_who_and_holds_no_token(either_database, project, team, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "cronograph")
    ops, waiting = team.signed_in("operate"), team.waiting()
    said = {"by": "ops", "note": f"With {VALUES['approve']}"}
    answered = team.stranger.post(f"/api/runs/{waiting}/reject", json=said, headers=bearer("approve")).json()
    assert [(one["by"], one["note"]) for one in answered["approvals"]] == [("kim", "With ${KEY_kim}")]
    claimed = team.api.post(f"/api/runs/{team.waiting(run_id='bbbb00000002')}/approve", json={"by": "Kim"}).json()
    assert claimed["approvals"][0]["by"] == "Kim (shared token)"

    run = ops.post(f"{SCHEDULE}/trigger").headers["location"].rpartition("/")[2]
    team.browser.post(f"/runs/{run}/cancel")
    team.api.post(f"/api/runs/{run}/retry")
    monkeypatch.delenv("GITHUB_TRIGGERING_ACTOR", raising=False)
    monkeypatch.delenv("GITLAB_USER_LOGIN", raising=False)
    monkeypatch.setenv("SUDO_USER", "sam")
    project.cli(f"runs cancel {run[:6]}")
    done = [("started", "ops"), ("cancelled", "Reviewer"), ("retried", "api"), ("cancelled", "sam")]
    assert [(one["action"], one["by"]) for one in team.api.get(f"/api/runs/{run}").json()["actions"]] == done
    assert re.findall(r"(?m)^(started|cancelled|retried) +(\w+)", project.cli(f"runs show {run}")) == done
    assert "Started by <strong>ops</strong>" in ops.get(f"/runs/{run}").text

    ops.post(f"{SCHEDULE}/pause")
    assert "morning-brief was paused by ops at" in project.cli("schedules list")
    project.cli("schedules resume morning-brief")
    (last,) = (one["last_action"] for one in team.api.get("/api/schedules").json() if one["last_action"])
    assert (last["action"], last["by"]) == ("resumed", "sam")
    assert re.findall(r"(\w+) by <strong>(\w+)", ops.get(SCHEDULE).text) == [("Resumed", "sam"), ("Paused", "ops")]
    written = project.stored() + repr([vars(one) for one in caplog.records]).encode() + repr(ops.cookies).encode()
    assert not any(value.encode() in written for value in VALUES.values())


def test_the_command_line_says_who_started_and_retried(project, monkeypatch):
    monkeypatch.setenv("GITHUB_TRIGGERING_ACTOR", "sam")
    project.workflow(history.ANNOUNCE)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d"})
    script = project.script({"draft": ["A draft."]})
    run = project.cli("schedules trigger s --json", *script, code=3)["id"]
    project.cli("runs cancel", run)
    project.cli("runs retry", run, *script, code=3)
    record = project.cli("approve --json", run)
    done = [(one["action"], one["by"]) for one in record["actions"]]
    assert done == [("started", "sam"), ("cancelled", "sam"), ("retried", "sam")]
    assert record["approvals"][0]["by"] == "sam"


def test_pages_show_only_the_buttons_that_a_role_can_use(team):
    paths = SCHEDULE, f"/runs/{team.waiting()}", f"/runs/{team.add(status='failed')}"

    def buttons(role):
        pages = "".join(answer.text for answer in map(team.signed_in(role).get, paths))
        return set(re.findall(r"<button[^>]*>(.*?)<", pages)) - {"Sign out", "Search"}

    answering = {"Approve", "Approve this edit", "Reject"}
    assert (buttons("read"), buttons("approve")) == (set(), answering)
    assert buttons("operate") == answering | {"Run now", "Run with these inputs", "Pause", "Cancel run", "Retry"}


@pytest.mark.parametrize("change", ["removed", "role", "value", "unset"])
def test_a_removed_or_changed_token_ends_its_sessions_and_feed_keys(project, team, change):
    kim, wall = team.signed_in("approve"), team.signed_in("read")
    feed = re.search(r'href="([^"]*feed.atom[^"]*)', kim.get(SCHEDULE).text)[1]
    assert team.stranger.get(feed).status_code == 200
    if change in ("value", "unset"):
        project.edit(".env", VALUES["approve"], "another-value-of-some-length" * (change == "value"))
    else:
        declare(project, team, kim=change == "role" and {"role": "operate", "token": "${KEY_kim}"})
    assert [one.status_code for one in (kim.get("/"), team.stranger.get(feed), wall.get("/"))] == [401, 401, 200]


def test_a_short_empty_or_shared_value_opens_nothing_and_doctor_says_why(project, team):
    project.write(".env", f"KEY_wall={VALUES['read']}\nKEY_ops={VALUES['read']}\nKEY_kim=short\n")
    declare(project, team, unset={"role": "read", "token": "${KEY_none}"})
    for value in (VALUES["read"], "short", "", "${KEY_none}"):
        assert team.stranger.post("/sign-in", data={"token": value}).status_code == 401
    project.workflow({"nodes": {"a": {"type": "input"}, "b": {"type": "output"}}, "edges": ["a -> b"]})
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d"})
    said = project.cli("doctor s", code=1)
    assert [said.count(why) for why in ("the same value", "fewer than 20", "KEY_none is not set")] == [2, 1, 1]


@pytest.mark.parametrize(("written", "rule"), [(VALUES["read"], "secret"), ("x${KEY}", "schema")])
def test_lint_keeps_a_value_out_of_git(project, written, rule):
    project.write("cronograph.yaml", {"tokens": {"kim": {"role": "read", "token": written}}})
    assert project.findings() == [("cronograph.yaml", 4, rule)]


def test_plan_shows_a_change_of_role(project):
    project.write("cronograph.yaml", {"tokens": {"kim": {"role": "read", "token": "${KIM_TOKEN}"}}})
    project.commit()
    project.edit("cronograph.yaml", "read", "operate")
    assert "tokens.kim.role: read → operate" in project.cli("plan --base HEAD")


def test_a_named_token_signs_in_and_approves_on_a_phone_by_keyboard(team, page):
    run = team.waiting()
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{team.url}/runs/{run}")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type(f"{VALUES['approve']}\n")
    expect(page.get_by_role("button", name="Reject")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel run")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_label("Note").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#decisions")).to_contain_text("kim approved")
