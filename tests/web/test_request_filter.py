import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from runner.web import access
from runner.web.request_filter import MOST_BYTES

PAGES = ["/", "/runs", "/runs/abcd", "/runs/abcd/graph.svg", "/cost", "/schedules/morning-brief", "/nowhere"]


def test_without_the_token_only_health_and_signing_in_answer(site, monkeypatch):
    monkeypatch.setattr(access, "WINDOW_SECONDS", 0)
    run = site.waiting()
    documented = site.api.get("/api/openapi.json").json()["paths"]
    routes = [
        (method, path.format(run_id=run, name="morning-brief"))
        for path, methods in documented.items()
        for method in methods
        if path != "/healthz"
    ]
    routes += [("get", path) for path in (*PAGES, "/api/openapi.json", "/static/refresh.js")]
    routes += [("get", "/schedules/morning-brief/feed.atom"), ("post", f"/runs/{run}/cancel")]
    assert ("post", f"/api/runs/{run}/approve") in routes
    for given in (b"", b"Bearer", b"Bearer wrong", "Bearer é".encode(), f"Basic {site.token}".encode()):
        answers = {site.stranger.request(*route, headers={"authorization": given}).status_code for route in routes}
        assert answers == {401}
    assert site.stranger.get("/api/runs", params={"token": site.token}).status_code == 401
    assert 'action="/sign-in"' in site.stranger.get("/").text
    assert [site.stranger.get(path).status_code for path in ("/healthz", "/sign-in", "/static/style.css")] == [200] * 3
    assert site.row(run).status == "waiting"


def test_signing_in_gives_a_cookie_that_does_not_hold_the_token(site):
    def sign_in(**given):
        return site.stranger.post("/sign-in", data={"token": site.token, "name": "Åse", **given})

    assert [sign_in(token="wrong").status_code, sign_in(name=" ").status_code] == [401, 400]
    assert not site.stranger.cookies
    assert 'name="back_to" value="/runs/abcd"' in site.stranger.get("/runs/abcd").text
    signed = sign_in(back_to="/runs/abcd")
    assert signed.headers["location"] == "/runs/abcd"
    cookie = signed.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and site.token not in cookie
    assert "Åse" in site.stranger.get("/").text
    for elsewhere in ("//example.com", "https://example.com", "/\\example.com", "/\t/example.com"):
        assert sign_in(back_to=elsewhere).headers["location"] == "/"

    site.stranger.post("/sign-out", headers={"origin": site.url})
    assert site.stranger.get("/").status_code == 401
    renamed = re.sub(r"=[^.]+", "=IkJvc3Mi", cookie.split(";")[0], count=1)
    assert site.stranger.get("/", headers={"cookie": renamed}).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://example.com"},
        {"origin": "null"},
        {"origin": "http://["},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_cannot_act(site, headers):
    run = site.waiting()
    for client in (site.browser, site.api):
        for path in (f"/api/runs/{run}/approve", f"/runs/{run}/cancel", "/schedules/morning-brief/pause", "/sign-in"):
            assert client.post(path, headers=headers).status_code == 403
    assert (site.row(run).status, site.wakes) == ("waiting", [])


def test_a_cookie_acts_only_with_proof_of_where_it_came_from(site):
    run = site.waiting()
    del site.browser.headers["origin"]
    assert site.browser.post(f"/runs/{run}/cancel").status_code == 403
    assert site.browser.post(f"/runs/{run}/cancel", headers={"sec-fetch-site": "same-origin"}).status_code == 303


def test_an_oversized_body_is_refused_whether_or_not_it_says_its_size(site):
    run = site.waiting()
    body = b'{"edit": "' + b"x" * MOST_BYTES + b'"}'
    for content in (body, iter([body])):
        refused = site.api.post(f"/api/runs/{run}/approve", content=content)
        assert (refused.status_code, refused.json()["error"]) == (413, "The body is over 1,000,000 bytes.")
    assert site.stranger.post("/sign-in", content=body).status_code == 413
    assert site.row(run).status == "waiting"


def test_every_answer_carries_the_security_policy(site):
    for response in (*map(site.api.get, [*PAGES, "/api/runs"]), site.stranger.get("/")):
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


FEED = "/schedules/morning-brief/feed.atom"
WAYS_IN = {
    "form": lambda client, token: client.post("/sign-in", data={"token": token, "name": "Kim"}),
    "api": lambda client, token: client.get("/api/runs", headers={"authorization": f"Bearer {token}"}),
    "page": lambda client, token: client.get("/", headers={"authorization": f"Bearer {token}"}),
    "feed": lambda client, token: client.get(FEED, params={"key": token}),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_too_many_wrong_tokens_close_every_way_in_but_a_session(site, way, monkeypatch):
    key = re.search(r"key=(\w+)", site.browser.get("/schedules/morning-brief").text)[1]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda number: WAYS_IN[way](site.stranger, f"wrong-{number}").status_code, range(16))
    assert sorted(answers) == [401] * access.MOST_PER_ADDRESS + [429] * 6

    def with_the_right_one():
        with httpx.Client(base_url=site.url) as client:
            return [enter(client, key if name == "feed" else site.token) for name, enter in WAYS_IN.items()]

    for refused in with_the_right_one():
        assert refused.status_code == 429 and 1 <= int(refused.headers["retry-after"]) <= 60
    site.faults.append("A fault that only the token may read.")
    assert site.api.get("/healthz").json() == site.stranger.get("/healthz").json()
    site.faults.clear()
    assert site.api.get("/healthz").status_code == 200
    assert [site.browser.get(path).status_code for path in ("/", "/api/runs", f"{FEED}?key={key}")] == [200] * 3
    assert site.browser.post("/schedules/morning-brief/pause").status_code == 303
    monkeypatch.setattr(access, "WINDOW_SECONDS", 0)
    assert [response.status_code for response in with_the_right_one()] == [303, 200, 200, 200]


def test_addresses_are_counted_apart_up_to_a_limit_for_all(site):
    def ask(address, token="wrong"):
        headers = {"authorization": f"Bearer {token}", "x-forwarded-for": f"192.0.2.{address}"}  # as a local proxy does
        return site.stranger.get("/api/runs", headers=headers).status_code

    for _ in range(access.MOST_PER_ADDRESS):
        assert [ask(1, site.token), ask(1)] == [200, 401]  # a right one does not start the count again
    assert [ask(1), ask(2, site.token)] == [429, 200]
    left = access.MOST_IN_ALL - access.MOST_PER_ADDRESS
    assert [ask(address) for address in range(2, left + 4)] == [401] * left + [429] * 2
