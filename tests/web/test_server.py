import contextlib
import logging
import os
import socket

import httpx
import pytest

from runner.core.errors import CronographError
from runner.ledger.state import State
from runner.web import request_filter, server
from runner.web.site import Backend


def serve(project, port=0):
    return server.serving(Backend(State(project.root), lambda: None, list, lambda: None), "127.0.0.1", port)


def connect(url):
    return socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)


def test_a_token_is_made_once_kept_private_and_never_logged(project, caplog):
    caplog.set_level(logging.DEBUG)
    os.environ["CRONOGRAPH_TOKEN"] = " "
    tokens = []
    for _ in range(2):
        with serve(project) as url:
            tokens.append((project.home / "token").read_text().strip())
            assert httpx.get(url, headers={"authorization": f"Bearer {tokens[0]}"}).status_code == 200
            assert httpx.get(url, headers={"authorization": "Bearer"}).status_code == 401
    assert tokens[0] == tokens[1] and len(tokens[0]) > 40
    assert (project.home / "token").stat().st_mode & 0o777 == 0o600
    assert tokens[0] not in repr([vars(record) for record in caplog.records])


@pytest.mark.parametrize(("token", "warnings"), [("short", ["web.weak_token"]), ("x" * 20, []), ("", [])])
def test_a_short_token_works_and_is_warned_about(project, caplog, token, warnings):
    os.environ["CRONOGRAPH_TOKEN"] = token
    with serve(project) as url:
        token = token or (project.home / "token").read_text().strip()
        assert httpx.get(url, headers={"authorization": f"Bearer {token}"}).status_code == 200
    assert [record.message for record in caplog.records if record.levelname == "WARNING"] == warnings


def test_a_port_in_use_is_named_and_is_free_again_afterwards(project):
    with serve(project) as url:
        port = httpx.URL(url).port
        with pytest.raises(CronographError, match=rf"127.0.0.1:{port}. Address already in use"), serve(project, port):
            pass
    with serve(project, port) as again:
        assert httpx.get(f"{again}/healthz").status_code == 200


def test_slow_clients_hold_nothing_that_others_need(site, monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 20)
    run = site.waiting()
    head = f"POST /api/runs/{run}/approve HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {site.token}\r\n"
    with contextlib.ExitStack() as stack:
        slow = [stack.enter_context(connect(site.url))]
        for _ in range(25):
            slow.append(stack.enter_context(connect(site.url)))
            slow[-1].sendall(f"{head}Content-Length: 100\r\n\r\n{{".encode())
        assert site.api.post("/api/schedules/morning-brief/trigger").status_code == 202
        assert slow[0].recv(1) == b""
    assert site.row(run).status == "waiting"


def test_a_body_that_never_ends_is_given_up(site, monkeypatch):
    monkeypatch.setattr(request_filter, "_BODY_SECONDS", 0.1)
    with connect(site.url) as slow:
        slow.sendall(b"POST /sign-in HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\nname")
        assert slow.recv(100).startswith(b"HTTP/1.1 408")
