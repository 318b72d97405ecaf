"""A browser and other clients against a real daemon."""

import contextlib
import os
import socket

import httpx
from playwright.sync_api import expect

from tests.support.project import until
from tests.web import history

TOKEN = "a-token-for-the-browser"


def start_daemon(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    daemon = project.start("daemon --listen", address)
    until(lambda: daemon.poll() is not None or daemon.events("daemon.started"), 180)
    assert daemon.poll() is None, daemon.log()
    return daemon, f"http://{address}"


def test_sign_in_reject_with_a_note_and_approve_the_redraft(project, model, page):
    model.answer = lambda prompt: "We close from **02:00** to 04:00." if "Give the hours." in prompt else "We close."
    project.workflow(history.ANNOUNCE, "announce")
    schedule = {"workflow": "announce", "cron": "0 0 29 2 *", "timezone": "UTC", "deliver": [{"file": "notice.md"}]}
    project.write("schedules/notice.yaml", schedule | {"inputs": {"text": "Closed on Sunday night."}})
    project.commit()
    os.environ["CRONOGRAPH_TOKEN"] = TOKEN
    daemon, url = start_daemon(project)
    requested, complaints = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", complaints.append)
    page.on("console", lambda said: "Content Security Policy" in said.text and complaints.append(said.text))

    page.goto(f"{url}/schedules/notice")
    page.get_by_label("Your name").fill("Reviewer")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Run now").click()
    expect(page.locator(".candidate")).to_have_text("We close.")  # the page updates itself

    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Note").fill("Give the hours.")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".candidate strong")).to_have_text("02:00")

    other = page.context.browser.new_context(storage_state=page.context.storage_state()).new_page()
    other.goto(page.url)
    other.get_by_label("Note").fill("Half a thought")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("article")).to_have_text("We close from 02:00 to 04:00.")
    expect(page.locator("#facts")).to_contain_text("sent")
    expect(page.locator(".graph img")).not_to_have_js_property("naturalWidth", 0)
    expect(other.get_by_role("button", name="Approve")).to_be_disabled()
    expect(other.get_by_label("Note")).to_have_value("Half a thought")

    (run,) = httpx.get(f"{url}/api/runs", headers={"authorization": f"Bearer {TOKEN}"}).json()
    assert [(one["decision"], one["note"], one["edited"], one["by"]) for one in run["approvals"]] == [
        ("rejected", "Give the hours.", False, "Reviewer"),
        ("approved", "", False, "Reviewer"),
    ]
    assert (project.home / "out/notice.md").read_text().strip() == "We close from **02:00** to 04:00."
    assert not complaints and all(address.startswith((url, "data:")) for address in requested)
    daemon.terminate()
    assert daemon.wait(120) == 0
    assert [event["action"] for event in daemon.events("web.action")] == ["trigger", "reject", "approve"]
    assert TOKEN not in daemon.log()


def test_runs_go_on_and_slots_fire_while_clients_hang(project, model):
    project.workflow(history.ANNOUNCE, "announce")
    project.workflow({"nodes": {"a": {"type": "input"}, "b": {"type": "output"}}, "edges": ["a -> b"]})
    project.write("schedules/tick.yaml", {"workflow": "w", "every": "2s", "inputs": {"text": "Tick."}})
    project.commit()
    by_hand, cancelled = (project.run("Facts.", name="announce", code=3)["id"] for _ in range(2))
    os.environ["CRONOGRAPH_TOKEN"] = TOKEN
    _, url = start_daemon(project)
    with contextlib.ExitStack() as stack:
        api = stack.enter_context(httpx.Client(base_url=url, headers={"authorization": f"Bearer {TOKEN}"}, timeout=60))
        for _ in range(20):
            slow = stack.enter_context(socket.create_connection(("127.0.0.1", api.base_url.port)))
            slow.sendall(b"GET / HTTP/1.1\r\nHost: ")

        def ticks():
            return len(api.get("/api/runs?schedule=tick&status=succeeded").json())

        before = ticks()
        for action in (f"{by_hand}/approve", f"{cancelled}/cancel", f"{cancelled}/retry"):
            api.post(f"/api/runs/{action}").raise_for_status()
        until(lambda: api.get(f"/api/runs/{by_hand}").json()["answer"] == "A reply.")
        until(lambda: api.get(f"/api/runs/{cancelled}").json()["status"] == "waiting")
        until(lambda: ticks() >= before + 2)
        given = api.post("/api/schedules/tick/trigger", json={"inputs": {"text": "Tock."}}).json()["id"]
        until(lambda: api.get(f"/api/runs/{given}").json()["answer"] == "Tock.")
        assert api.get("/healthz").status_code == 200
        assert len(api.get("/api/status").json()["workers"]) == 1
