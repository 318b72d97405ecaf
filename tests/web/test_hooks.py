import base64
import contextlib
import hmac
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from runner.ledger import outbox
from runner.ledger.state import State
from runner.web.hook_signatures import proves
from tests.web import history
from tests.web.conftest import TOKEN, Served

KEY = "a-long-key-for-the-hook"
BODY = b'{"title": "Disk full"}'
HOOK = {
    "workflow": "w",
    "on": {"webhook": {"secret": "${HOOK_KEY}"}},
    "max_runs": {"day": 3},
    "inputs": {"text": "{{ event.title }}"},
    "alert": [{"file": "alert.md"}],
}


@pytest.fixture
def hooks(project, request):
    if "either_database" in request.fixturenames:
        request.getfixturevalue("either_database")
    os.environ.update(CRONOGRAPH_TOKEN=TOKEN, HOOK_KEY=KEY)
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    project.write("schedules/s.yaml", HOOK)
    project.write("schedules/team.yaml", HOOK | {"for_each": {"api": {}, "off": {"enabled": False}}})
    project.write("schedules/timed.yaml", {"workflow": "w", "every": "1h"})
    project.commit()
    state = State(project.root)
    served = Served(state, [], history.apply(project, state))

    def post(name="s", body=BODY, token=KEY, **headers):
        headers = {key.replace("_", "-"): value for key, value in headers.items()}
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        return served.stranger.post(f"/hooks/{name}", content=body, headers=headers)

    served.post = post
    with contextlib.ExitStack() as stack:
        served.start(stack)
        yield served


def standard(key, name="msg_1", moment=1000, body=BODY):
    signature = base64.b64encode(hmac.digest(key, f"{name}.{moment}.".encode() + body, "sha256")).decode()
    return {"webhook-id": name, "webhook-timestamp": str(moment), "webhook-signature": f"v1,{signature}"}


def test_the_published_examples_of_both_signatures_are_accepted():
    github = {"x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}
    assert proves("It's a Secret to Everybody", github, b"Hello, World!", 0)
    assert not proves("It's a Secret to Everybody", github, b"Hello, World?", 0)
    headers = {"webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek", "webhook-timestamp": "1614265330"}
    headers["webhook-signature"] = "v1,b2xk v1a,b3RoZXI= v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
    assert proves("whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", headers, b'{"test": 2432232314}', 1614265330)


@pytest.mark.parametrize(
    ("secret", "headers", "proven"),
    [
        (KEY, standard(KEY.encode()), True),
        (KEY, standard(KEY.encode(), moment=1300), True),
        (KEY, standard(KEY.encode(), moment=1301), False),
        (KEY, standard(KEY.encode(), moment=699), False),
        (KEY, standard(KEY.encode(), moment="soon"), False),
        (KEY, standard(KEY.encode(), body=b"{}"), False),
        (KEY, standard(KEY.encode()) | {"webhook-id": "msg_2"}, False),
        (KEY, standard(KEY.encode()) | {"authorization": "Basic cHJveHk="}, True),
        ("whsec_", standard(b""), False),
        ("whsec_!!!", standard(b""), False),
        ("", {"authorization": "Bearer "}, False),
        (KEY, {"authorization": f"Basic {KEY}"}, False),
        (KEY, {"authorization": "Bearer å", "x-hub-signature-256": "å"}, False),
    ],
)
def test_what_proves_a_secret(secret, headers, proven):
    assert proves(secret, headers, BODY, 1000) is proven


def test_each_kind_of_sender_gets_its_first_run_again_and_only_new_events_count(project, either_database, hooks):
    signature = f"sha256={hmac.digest(KEY.encode(), BODY, 'sha256').hex()}"
    senders = [
        {"idempotency_key": "one"},
        {"token": None, "x_hub_signature_256": signature, "x_github_delivery": "two"},
        {"token": None, **standard(KEY.encode(), moment=int(time.time()))},
    ]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda sender: hooks.post(**sender), [one for one in senders for _ in range(3)]))
    ids = [reply.json()["id"] for reply in replies]
    assert {reply.status_code for reply in replies} == {202}
    assert (ids, replies[0].json()) == ([one for one in ids[::3] for _ in range(3)], {"id": ids[0]})
    assert [hooks.post().status_code for _ in range(2)] == [429, 429]
    assert hooks.post(**senders[0]).json() == {"id": ids[0]}
    assert [(run["trigger"], run["inputs"]) for run in project.runs()] == [("webhook", {"text": "Disk full"})] * 3
    with hooks.state.database.read() as connection:
        assert len(outbox.due(connection)) == 1
    assert hooks.post("team.api", **senders[0]).json()["id"] not in ids
    assert KEY.encode() not in project.stored()


def test_a_stranger_learns_no_name_and_the_secret_opens_nothing_else(project, hooks):
    replies = [hooks.post(name, token=TOKEN) for name in ("s", "timed", "team", "team.off", "gone", "a/b", "") * 2]
    replies += [hooks.post("timed"), hooks.post(token=None), hooks.browser.post("/hooks/s", content=BODY)]
    assert hooks.post().status_code == 202
    os.environ["HOOK_KEY"] = " "
    replies += [
        hooks.post(),
        hooks.post(token=None, x_hub_signature_256="sha256=" + hmac.digest(b"", BODY, "sha256").hex()),
    ]
    assert {(reply.status_code, reply.text) for reply in replies} == {(401, replies[0].text)}
    assert hooks.stranger.get("/hooks/s").text == hooks.stranger.get("/hooks/gone").text
    assert hooks.stranger.get("/api/runs", headers={"authorization": f"Bearer {KEY}"}).status_code == 401
    assert len(project.runs()) == 1


def test_what_cannot_run_is_refused_with_the_reason_and_no_run(project, hooks):
    for body, status, said in [
        (b"payload=%7B%7D", 400, "not JSON"),
        (b"\xff\xfe\xfd", 400, "not JSON"),
        (b"[" * 50_000, 400, "nested"),
        (b"null", 400, "'text' cannot be made from this event"),
        (b'{"title": 5}', 400, "The input 'text' of 'w' is wrong"),
        (b" " * 1_000_001, 413, "over 1,000,000 bytes"),
    ]:
        reply = hooks.post(body=body, idempotency_key="one")
        assert (reply.status_code, said in reply.json()["error"]) == (status, True), reply.text
    assert hooks.post(x_github_event="ping").status_code == 200
    project.cli("schedules pause s")
    assert [hooks.post(name).status_code for name in ("s", "team.off")] == [409, 409]
    assert project.runs() == []
    project.cli("schedules resume s")
    assert hooks.post(body=rb'{"title": "\ud800 \u0000"}', idempotency_key="one").status_code == 202


def test_run_now_and_the_api_take_inputs_in_place_of_an_event(project, hooks):
    assert "At the next event" in hooks.browser.get("/").text
    assert 'name="input.text"' in hooks.browser.get("/schedules/s").text
    assert hooks.api.post("/api/schedules/s/trigger").status_code == 400
    assert hooks.browser.post("/schedules/s/trigger", data={"input.text": "{{ a }}\r\nb"}).status_code == 303
    assert hooks.api.post("/api/schedules/s/trigger", json={"inputs": {"text": "c"}}).status_code == 202
    assert [run["inputs"]["text"] for run in project.runs()] == ["c", "{{ a }}\nb"]
