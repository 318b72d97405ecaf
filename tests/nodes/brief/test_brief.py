from pathlib import Path

import pytest

from tests.support.flows import ending, flow, node
from tests.support.mail import serve_mail

FEED = """<rss version="2.0"><channel><title>Harbour</title>
<item><title>Ferry</title><link>https://example.com/ferry</link></item></channel></rss>"""
FERRY = "- **[Ferry](https://example.com/ferry)**  \n  *Harbour*"


def fetch(*feeds):
    return node("fetch", new_only=True, sources=[{"feed": feed} for feed in feeds])


def brief(**sections):
    return node("brief", title="Day", sections=sections)


@pytest.fixture
def town(project):
    project.write("workflows/a.xml", FEED)
    project.write("workflows/f.py", "def nothing(value):\n    return []\n\ndef broken(value):\n    raise OSError('no')")
    return project


def python(name, **fields):
    return node("python", call=f"f.py:{name}", **fields)


def test_sections_keep_their_order_and_an_empty_one_is_left_out(town):
    edges = "news -> all -> out, q -> a -> b -> all, q -> none -> all"
    nodes = {"news": fetch("a.xml"), "none": python("nothing"), "all": brief(b="Note", none="None", news="News")}
    town.workflow(flow(edges, {"model": "openai:m"}, **nodes))
    record = town.run("Q", replies={"a": "A", "b": "# B"})
    assert ending(record) == ("succeeded", f"# Day\n\n## Note\n\n### B\n\n## News\n\n{FERRY}")


def test_a_worker_may_feed_it_directly(town):
    nodes = {"news": fetch("a.xml"), "each": node("map"), "all": brief(work="News")}
    town.workflow(flow("news -> each -> work -> all -> out", {"model": "openai:m"}, **nodes))
    assert town.run(replies={"work": "It *sails*."})["answer"].endswith("ferry)**\n\n  It *sails*.\n\n  *Harbour*")


@pytest.mark.parametrize(
    ("feeds", "end"), [(["a.xml"], ("empty", None)), (["a.xml", "b.xml"], ("failed", "all", "source"))]
)
def test_a_day_with_nothing_is_quiet_only_if_all_was_read(town, feeds, end):
    town.write("workflows/b.xml", "<not a feed")
    town.workflow(flow("news -> none -> all -> out", news=fetch(*feeds), none=python("nothing"), all=brief(none="N")))
    assert ending(town.run(code=int(end[0] == "failed"))) == end


def test_a_mail_has_the_title_and_each_failure_once(town, monkeypatch):
    town.write("workflows/b.xml", "<not a feed")
    nodes = {"news": fetch("a.xml", "b.xml"), "more": fetch("b.xml"), "sums": python("broken", on_error="skip")}
    edges = "news -> all -> out, more -> all, q -> sums -> all"
    town.workflow(flow(edges, all=brief(news="News", more="More", sums="Sums"), **nodes))
    town.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "deliver": [{"notify": "${MAIL_URL}"}]})
    with serve_mail() as smtp:
        monkeypatch.setenv("MAIL_URL", smtp.url())
        record = town.cli("schedules trigger s --json")
    (mail,) = smtp.mails
    top, foot = mail.body("plain").split("\n\n———\n\n")
    assert (record["status"], mail.message["Subject"]) == ("degraded", "Day")
    assert top == "Day\n\nNews\n\n- Ferry (https://example.com/ferry)\n  Harbour"
    assert [line[:33] for line in foot.splitlines()] == [
        "- Could not read b.xml (it is not",
        "- Something is missing from “Sums",
    ]


@pytest.mark.parametrize(
    ("sections", "message", "hint"),
    [
        ({"q": "Q", "new": "N"}, "The section 'new' names no node that is wired into 'all'.", "Did you mean 'news'?"),
        ({"q": "Q"}, "'news' is wired into 'all', which has no section for it.", "Add `news: HEADING`"),
        ({"q": "Q", "news": "N", "out": "O"}, "The section 'out' names no node", "Add the edge `out -> all`"),
    ],
)
def test_sections_and_edges_must_match(town, sections, message, hint):
    town.workflow(flow("news -> all -> out, q -> all", news=fetch("a.xml"), all=brief(**sections)))
    town.cli("lint", code=1)
    assert [town.said().count(text) for text in (message, hint, "[unknown-node]")] == [1, 1, 1]


def test_a_plan_sees_the_order_of_sections_and_not_of_edges(town):
    text = """
nodes:
  q: {type: input}
  news: {type: fetch, sources: [{feed: a.xml}]}
  all: {type: brief, sections: {q: Q, news: N}}
  out: {type: output}
edges: [q -> all, news -> all, all -> out]
"""
    town.write("workflows/w.yaml", text)
    town.commit()
    town.edit("workflows/w.yaml", "q -> all, news -> all", "news -> all, q -> all")
    assert "all.in" not in town.cli("plan --base HEAD")
    town.edit("workflows/w.yaml", "q: Q, news: N", "news: N, q: Q")
    assert "{news: N, q: Q}" in town.cli("plan --base HEAD")


def test_a_plan_sees_the_order_of_overridden_sections(town):
    town.workflow(flow("news -> all -> out, q -> all", news=fetch("a.xml"), all=brief(q="Q", news="N")), "inner")
    mount = "{type: workflow, uses: inner, overrides: {all: {sections: {q: Q, news: N}}}}"
    town.write(
        "workflows/w.yaml", f"nodes: {{q: {{type: input}}, m: {mount}, out: {{type: output}}}}\nedges: [q -> m -> out]"
    )
    town.commit()
    town.edit("workflows/w.yaml", "q: Q, news: N", "news: N, q: Q")
    assert "{news: N, q: Q}" in town.cli("plan --base HEAD")


def test_a_failure_inside_a_mount_is_named(town):
    town.write("workflows/b.xml", "<html>")
    town.workflow(flow("news -> out", news=fetch("a.xml", "b.xml")), "inner")
    town.workflow(flow("q -> m -> all -> out", m=node("workflow", uses="inner"), all=brief(m="News")))
    assert town.run()["answer"].endswith(f"{FERRY}\n\n---\n\n- Could not read b.xml (it is a web page, not a feed).")


def test_a_skipped_mount_is_named_once_in_a_message(town):
    town.write("workflows/b.xml", "<html>")
    town.workflow(flow("news -> out", news=fetch("b.xml")), "inner")
    nodes = {"news": fetch("a.xml"), "m": node("workflow", uses="inner", on_error="skip")}
    town.workflow(flow("q -> m -> all -> out, news -> all", all=brief(m="More", news="News"), **nodes))
    town.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "deliver": [{"file": "b.md"}]})
    (delivery,) = town.cli("schedules trigger s --json")["deliveries"]
    assert (
        Path(delivery["detail"])
        .read_text()
        .strip()
        .endswith("---\n\n- Could not read b.xml (it is a web page, not a feed).")
    )


def test_what_it_lays_out_is_faithful(town):
    town.write("workflows/a.xml", FEED.replace("/ferry", "/ferry_(boat)"))
    town.write("workflows/Z9.xml", "<html>")
    nodes = {"news": fetch("a.xml", "Z9.xml"), "g": node("grader", checks={"faithful": True})}
    dated = node("brief", title="Day {{ run.date }}", sections={"news": "News"})
    town.workflow(flow("news -> all -> g, g.pass -> out, g.revise -> out2", all=dated, out2=node("output"), **nodes))
    record = town.run()
    assert record["decisions"] == {"g": ["pass"]}, record["answer"]
