"""These fail if Apprise starts to make its requests in a way that `watch` does not see."""

import re
from pathlib import Path

import apprise.plugins
import requests

from runner.targets.notify.watch import VERBS, Watch
from tests.support.web import Reply, serve


def test_plugins_reach_requests_only_through_the_name_that_is_replaced():
    files = list(Path(apprise.plugins.__file__).parent.rglob("*.py"))
    source = "\n".join(file.read_text("utf-8") for file in files)
    assert len(files) > 100
    assert set(re.findall(r"\brequests\.([a-z]\w*|Session)\(", source)) <= set(VERBS)
    assert set(re.findall(r"(?m)^\s*(?:from|import) (requests\S*(?: as| import)?)", source)) <= {
        "requests",
        "requests.auth import",
        "requests_oauthlib import",
    }
    assert not re.search(r"(?m)^\s*(?:from|import) (?:httpx|urllib3|urllib\.request)", source)


def test_a_reply_is_seen_and_requests_itself_is_left_alone():
    with serve({"*": Reply(status=503, headers={"Retry-After": "7"})}) as site:
        plugin, watch = apprise.Apprise.instantiate(site.url.replace("http", "json")), Watch()
        assert not watch.call(lambda: plugin.send("Hello"))
    assert (watch.reply.status_code, watch.reply.headers["retry-after"]) == (503, "7")
    assert (requests.Session.send.__module__, requests.post.__module__) == ("requests.sessions", "requests.api")
