import json
import os
import sqlite3
from datetime import timedelta

import pytest

from runner.core.times import now
from tests.support.models import Answer
from tests.support.news import feed, run_slot, story
from tests.support.project import until
from tests.support.web import Reply, serve

pytestmark = pytest.mark.long
TESTS = "workflows/w.tests.yaml"
AGENT = """
    model: openai:gpt-4o-mini
    nodes:
      q: {type: input}
      write: {type: agent, retries: 0}
      out: {type: output}
    edges: [q -> write -> out]
"""
DIGEST = """
    model: openai:gpt-4o-mini
    nodes:
      news: {type: fetch, since: 2d, limit: 2, new_only: true, sources: [{name: a, feed: "URL/a"}, {feed: "URL/b"}]}
      write: {type: agent, instructions: Write the digest.}
      out: {type: output, text: "{{ run.date }}: {{ value }}"}
    edges: [news -> write -> out]
"""


@pytest.fixture
def web():
    with serve() as site:
        yield site


def kept(project, run, notes=0):
    """The file, once it has linted and passed with nothing unused."""
    result = project.cli("runs to-test --json", run["id"])
    assert (result["passes"], len(result["notes"])) == (True, notes), result
    assert project.findings() == []
    [suite] = project.cli("test w --json")["workflows"]
    assert [case["warnings"] for case in suite["cases"] if case["warnings"]] == []
    return (project.root / TESTS).read_text()


def refused(project, run):
    project.cli("runs to-test", run["id"], code=2)
    assert not (project.root / TESTS).exists()
    return project.said()


@pytest.fixture
def digest(project, model, web):
    hour = now() - timedelta(hours=1)
    web.routes["/a"] = feed("a", story("Bridge reopens", at=hour), story("Old", at=hour - timedelta(9)), "Tram is late")
    web.routes["/b"] = feed("b", "Ferry moves", "Pool closes", "Past the limit")
    project.workflow(DIGEST.replace("URL", web.url))
    return project.run()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("limit: 2", "limit: 1"),
        ("new_only: true", "exclude: [ferry]"),
        ("{{ run.date }}: ", ""),
        ("instructions: Write the digest.", "prompt: Write something."),
        ("out: {type: output, ", "g: {type: guard, rules: {email: redact}}\n  out: {type: output, "),
    ],
)
def test_it_passes_offline_and_fails_when_the_graph_changes(project, model, web, digest, old, new):
    kept(project, digest)
    assert (len(model.prompts), len(web.requests)) == (1, 2)
    project.edit("workflows/w.yaml", old, new)
    if "guard" in new:
        project.edit("workflows/w.yaml", "write -> out", "write -> g, g.allowed -> out")
    assert project.cli("test w --json", code=1)["workflows"][0]["error"] is None


def test_text_from_a_feed_stays_text_and_no_credential_is_written(project, model, web):
    os.environ.update(FEED_KEY="the-key-of-the-feed", HOME_DIR="never-filled-in")
    token = "ghp_" + "a" * 36
    odd = ["{{ 7 * 7 }} ${HOME_DIR}", "- a: [b", "1e3", "null", "0o17", "*x &y #z", "<<", "é\u2028ü", f"Leak {token}"]
    link = "https://kim:hunter22@example.com/a?token=abcdef123&page=2"
    web.routes["*"] = feed("a", *odd, story("Echo", link, text="the-key-of-the-feed\n---\n...\n  - x\t\x85"))
    project.workflow(f"""
        nodes:
          news: {{type: fetch, sources: [{{feed: "{web.url}/a?key=${{FEED_KEY}}"}}]}}
          out: {{type: output}}
        edges: [news -> out]
    """)
    written = kept(project, project.run())
    assert "{{ 7 * 7 }} ${HOME_DIR}" in written
    assert not any(one in written for one in ("the-key-of-the-feed", token, "hunter22", "abcdef123", "never-filled"))
    del os.environ["FEED_KEY"]
    project.cli("test w")


def test_a_schedules_day_zone_and_past_are_kept(project, web):
    first, second = (now().replace(hour=22, minute=0, second=0, microsecond=0) - timedelta(days) for days in (9, 8))
    project.workflow(f"""
        nodes:
          news: {{type: fetch, since: 3h, new_only: true, sources: [{{feed: "{web.url}/a"}}, {{feed: "{web.url}/b"}}]}}
          best: {{type: rank}}
          notes: {{type: memory}}
          out: {{type: output, text: "{{{{ run.schedule }}}} {{{{ run.date }}}} {{{{ run.time }}}} {{{{ value }}}}"}}
        edges: [news -> best -> notes -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 7 * * *", "timezone": "Asia/Tokyo"})
    web.routes |= {"/a": feed("a", "Harbour bridge reopens to traffic"), "/b": feed("b")}
    run_slot(project, first)
    late = story("Tram depot floods", at=second - timedelta(hours=2))
    web.routes["/b"] = feed("b", "Harbour bridge reopens to traffic", late)
    written = kept(project, run_slot(project, second))
    assert "timezone: Asia/Tokyo" in written
    assert "recalled:" in written
    assert "Tram depot floods" in written


def test_a_story_that_was_told_is_told_no_more_offline(project, web):
    project.workflow(f"""
        nodes:
          news: {{type: fetch, new_only: true, sources: [{{feed: "{web.url}/a"}}, {{feed: "{web.url}/b"}}]}}
          best: {{type: rank}}
          out: {{type: output}}
        edges: [news -> best -> out]
    """)
    web.routes |= {"/a": feed("a", "Harbour bridge reopens to traffic"), "/b": feed("b")}
    project.run()
    web.routes["/b"] = feed("b", "Harbour bridge reopens to all traffic", "Tram depot floods")
    run = project.run()
    assert (len(run["outputs"]["news"]), len(run["outputs"]["best"])) == (2, 1)
    assert "all traffic: told" in kept(project, run)


def test_an_item_dated_ahead_keeps_its_place_once_its_day_has_come(project, web, monkeypatch):
    web.routes["/a"] = feed("a", story("Fair opens", at=now() + timedelta(30)), story("Pool closes", at=now()))
    project.workflow(
        f"nodes: {{n: {{type: fetch, sources: [{{feed: '{web.url}/a'}}]}}, o: {{type: output}}}}\nedges: [n -> o]"
    )
    kept(project, project.run())
    monkeypatch.setattr("runner.content.items.now", lambda: now() + timedelta(60))
    project.cli("test w")


def test_a_failure_that_cut_another_branch_short_is_no_test(project, model):
    project.workflow("""
        model: openai:gpt-4o-mini
        nodes:
          q: {type: input}
          fails: {type: agent, instructions: Fail., retries: 0}
          slow: {type: agent}
          later: {type: agent}
          a: {type: output}
          b: {type: output}
        edges: [q -> fails -> a, q -> slow -> later -> b]
    """)

    def answer(prompt):
        until(lambda: len(model.prompts) == 2)
        return Answer(status=400) if "Fail." in prompt else Answer(wait=1)

    model.answer = answer
    assert "before 'later'" in refused(project, project.run("Hi", code=1))


def test_rows_events_listed_feeds_articles_and_outages(project, web):
    with sqlite3.connect(project.root / "workflows/shop.db") as shop:
        shop.executescript("CREATE TABLE t (name, n); INSERT INTO t VALUES ('api', 41), ('web', NULL), ('web', NULL)")
    shop.close()
    day = f"{now():%Y%m%d}"
    events = [
        f"SUMMARY:Stand-up\nDTSTART:{day}T000000Z\nDTEND:{day}T235900Z",
        f"SUMMARY:Fair\nDTSTART;VALUE=DATE:{day}",
    ]
    listed = "".join(f"BEGIN:VEVENT\nUID:{n}\n{event}\nEND:VEVENT\n" for n, event in enumerate(events))
    web.routes["/cal"] = f"BEGIN:VCALENDAR\nVERSION:2.0\n{listed}END:VCALENDAR\n"
    outlines = "".join(f'<outline text="{name}" xmlUrl="{web.url}/{name}"/>' for name in ("x", "y", "down"))
    project.write("workflows/all.opml", f"<opml><body>{outlines}</body></opml>")
    web.routes["/x"] = feed("x", story("Ferry moves", f"{web.url}/ferry", text="Soon."))
    web.routes["/y"] = feed("y", story("Pool closes", f"{web.url}/ferry2", text="Soon."))
    article = "<html><body><article><p>" + "The ferry moves, says our sponsor. " * 20 + "</p></article></body></html>"
    web.routes["/ferry"] = web.routes["/ferry2"] = Reply(article, headers={"Content-Type": "text/html"})
    project.workflow(f"""
        nodes:
          rows: {{type: fetch, sources: [{{sql: shop.db, query: SELECT * FROM t}}]}}
          today: {{type: fetch, sources: [{{calendar: "{web.url}/cal"}}]}}
          news: {{type: fetch, limit: 1, full_text: true, exclude: [sponsor], sources: [{{opml: all.opml}}]}}
          brief: {{type: brief, sections: {{rows: Errors, today: Today, news: News}}}}
          out: {{type: output}}
        edges: [rows -> brief, today -> brief, news -> brief, brief -> out]
    """)
    run = project.run()
    assert run["status"] == "degraded"
    assert all(word in run["answer"] for word in ("41", "Stand-up", "Fair", "sponsor", "Pool closes", "down"))
    web.routes.clear()
    kept(project, run)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(status=500, error="boom: {x}"),
        Answer(status=429, error="insufficient_quota"),
        Answer("Half a", stop="length"),
        Answer("", stop="content_filter"),
    ],
)
@pytest.mark.parametrize("routed", [False, True])
def test_a_call_that_goes_wrong_goes_wrong_again(project, model, answer, routed):
    project.workflow(AGENT)
    if routed:
        project.edit("workflows/w.yaml", "retries: 0}", "retries: 0, on_error: route}\n  sorry: {type: output}")
        project.edit("workflows/w.yaml", "-> out", "-> out, write.error -> sorry")
    model.answer = lambda prompt: answer
    kept(project, project.run("Hi", code=0 if routed or answer.stop == "length" else 1))


def test_requests_and_their_replies_are_kept(project, web):
    web.routes["/t"] = lambda request: Reply(json.dumps({"id": len(web.requests)}))
    project.workflow(f"""
        nodes:
          q: {{type: input}}
          each: {{type: map}}
          open: {{type: http, method: POST, url: "{web.url}/t", json: {{title: "{{{{ value }}}}"}}}}
          all: {{type: join}}
          out: {{type: output}}
        edges: [q -> each -> open -> all -> out]
    """)
    kept(project, project.run("one\ntwo\nthree"))
    assert len(web.requests) == 3
    project.edit("workflows/w.yaml", "title:", "name:")
    project.cli("test w", code=1)


def test_the_calls_of_one_turn_and_a_later_attempt(project):
    project.write("workflows/notes/a.md", "# Ferry\nAt nine.")
    project.write("workflows/notes/b.md", "# Tram\nAt ten.")
    project.workflow("""
        tools: {notes: {type: knowledge, path: notes}}
        nodes:
          q: {type: input}
          ask: {type: agent, instructions: Look., tools: [notes], output_schema: {type: object}, retries: 0}
          out: {type: output}
        edges: [q -> ask -> out]
    """)
    calls = [{"tool": "notes_read", "args": {"path": path}} for path in ("a.md", "b.md", "c.md")] + [{"tool": "none"}]
    run = project.run("When?", replies={"ask": [{"tool": "notes_index"}, {"error": 400}]}, code=1)
    project.cli("runs retry", run["id"], *project.script({"ask": [{"calls": calls}, "Not JSON", {"data": {"at": 9}}]}))
    assert "notes_index" not in kept(project, run)


def test_the_runs_id_is_left_out_of_the_answer(project):
    project.workflow(AGENT.replace("{type: output}", "{type: output, text: '{{ value }} (run {{ run.id }})'}"))
    kept(project, project.run("Hi", replies={"write": "Hello there."}), notes=1)
    project.edit("workflows/w.yaml", ")'", ") and more'")
    project.cli("test w", code=1)


def test_after_a_change_the_test_is_of_the_runs_own_commit(project):
    project.workflow(AGENT)
    project.commit()
    run = project.run("Hi", replies={"write": "Hello there."})
    project.edit("workflows/w.yaml", "{type: output}", "{type: output, text: '{{ value }} Bye.'}")
    assert project.cli("runs to-test --json", run["id"])["passes"] is False
    project.git("checkout", "workflows/w.yaml")
    project.cli("test w")


def test_it_says_why_a_run_cannot_be_a_test(project):
    project.workflow(AGENT)
    assert "no test can give" in refused(project, project.run("Hi", code=1))
    changed = project.run("Hi", replies={"write": "Hello."})
    project.workflow(
        "nodes: {q: {type: input}, ok: {type: approval}, o: {type: output}, n: {type: output}}\n"
        "edges: [q -> ok, ok.approved -> o, ok.rejected -> n]"
    )
    assert "has changed" in refused(project, changed)
    waiting = project.run("Hi", code=3)
    project.cli("runs cancel", waiting["id"])
    assert "was cancelled" in refused(project, waiting)


def test_a_run_that_no_tests_file_could_hold_is_refused_with_its_size(project):
    project.workflow(AGENT)
    run = project.run("word " * 240_000, replies={"write": "Long."})
    assert "take 1.2 MB, and a tests file holds 1 MB" in refused(project, run)


def test_a_run_is_kept_once_unless_it_is_named(project):
    project.workflow(AGENT)
    run = project.run("Hi", replies={"write": "Hello."})
    written = kept(project, run)
    project.cli("runs to-test", run["id"], code=2)
    assert (project.root / TESTS).read_text() == written
    project.cli("runs to-test", run["id"], "--name", "greets: again")
    assert "2 passed" in project.cli("test w")


CASE = "{name: été, inputs: {text: Why?}, replies: {write: Ça va}, expect: {answer: Ça va}}"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (f"# Mine, é.\n- {CASE} # kept", ""),
        (f"\ufeff---\n  - {CASE}\n", "...\n"),
        (f"cases:\n- {CASE}\n", "\n# About this.\nx-note: é\n"),
        (f"version: 1\ncases: [{CASE}", "] # kept\n"),
        ("# None yet.\n", ""),
    ],
)
def test_what_the_file_held_stays_as_it_was(project, head, tail, line_end):
    project.workflow(AGENT)
    head, tail = (part.replace("\n", line_end).encode() for part in (head, tail))
    path = project.write(TESTS, head + tail)
    path.chmod(0o640)
    kept(project, project.run("Hi\u2028there", replies={"write": "One.\n\n# Two"}))
    assert path.read_bytes().startswith(head)
    assert path.read_bytes().endswith(tail)
    assert path.stat().st_mode & 0o777 == 0o640
