"""The shipped workflow and schedule, copied into a repo of their own. Every feed is on loopback."""

import os
import shutil
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
import yaml

from tests.support.models import Answer
from tests.support.project import called
from tests.support.web import refusing_url, serve

pytestmark = pytest.mark.real_model
ROOT = Path(__file__).parent.parent
HANDBOOK = "workflows/morning-brief/handbook"
FERRY = (
    "The harbour board said that the morning ferry will leave at 06:40 from March, twenty minutes earlier than now, "
    "so that passengers can catch the first train. Fares stay the same, and the evening ferry does not change."
)
REPLIES = {"stories": ["The ferry leaves earlier."]}


def feed(name, *stories):
    items = "".join(
        f"<item><title>{escape(title)}</title><link>https://example.com/{name}/{number}</link>"
        f"<description>{escape(text)}</description><pubDate>{day} Jan 2020 08:00:00 GMT</pubDate></item>"
        for number, (title, day, text) in enumerate(stories, 1)
    )
    return f'<rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>'


@pytest.fixture
def feeds():
    harbour = feed("Harbour", ("Ferry times change", 14, FERRY), ("Pier *closed*", 13, ""))
    with serve({"/harbour": harbour, "/town": feed("Town", ("Market", 12, "It opens at nine."))}) as site:
        yield [f"{site.url}/harbour", f"{site.url}/town"]


def install(project, feeds):
    """Gives the short SHA of the repo's only commit, which is years old."""
    shutil.copytree(ROOT / "workflows/morning-brief", project.root / "workflows/morning-brief")
    shutil.copy(ROOT / "cronograph.yaml", project.root)
    schedule = yaml.safe_load((ROOT / "schedules/morning-brief.yaml").read_text())
    project.write("schedules/morning-brief.yaml", schedule | {"inputs": {"feeds": feeds}})
    shutil.rmtree(project.root / HANDBOOK)
    project.write(f"{HANDBOOK}/shed.md", "# The shed\n\nLock it by six.\n")
    os.environ["GIT_COMMITTER_DATE"] = "2020-02-03T12:00:00Z"
    return project.commit()[:7]


def trigger(project, *more, code=0):
    return project.cli("schedules trigger morning-brief --json", *more, code=code)


def sections(record):
    return dict(part.strip().split("\n\n", 1) for part in record["answer"].split("\n## ")[1:])


def saved(record):
    return Path(record["deliveries"][0]["detail"]).read_text()


def test_it_is_at_most_30_lines_with_no_loop():
    text = (ROOT / "workflows/morning-brief/workflow.yaml").read_text()
    assert len(text.splitlines()) <= 30 and "{%" not in text


def test_the_model_writes_the_summaries_and_code_writes_the_rest(project, feeds):
    sha = install(project, feeds)
    record = trigger(project, *project.script(REPLIES))
    assert (record["status"], record["warnings"], called(record)) == ("succeeded", [], ["stories"])
    assert saved(record) == (
        f"# Morning brief, {record['started'][:10]}\n\n"
        "## News\n\n"
        "- **[Ferry times change](https://example.com/Harbour/1)**  \n  The ferry leaves earlier.  \n  *Harbour*\n\n"
        "- **[Market](https://example.com/Town/1)**  \n  “It opens at nine.”  \n  *Town*\n\n"
        "- **[Pier \\*closed\\*](https://example.com/Harbour/2)**  \n  *Harbour*\n\n"
        "## Latest commits\n\n"
        f"- **Change**  \n  *commits · Test · {sha}*\n\n"
        "## From the handbook\n\n"
        f"- **The shed**  \n  “Lock it by six.”  \n  *{HANDBOOK}/shed.md*\n"
    )


def test_with_no_feed_it_uses_the_local_sources_and_names_what_it_missed(project):
    with refusing_url() as url:
        install(project, [f"{url}/one.xml", f"{url}/two.xml"])
        record = trigger(project, *project.script({}))
    assert (record["status"], list(sections(record))) == ("degraded", ["Latest commits", "From the handbook"])
    assert [saved(record).count(f"{url.removeprefix('http://')}/{name}") for name in ("one.xml", "two.xml")] == [1, 1]


def test_a_second_brief_repeats_no_story_and_reports_the_first_ones_spend(project, feeds, model):
    install(project, feeds)
    os.environ["CRONOGRAPH_MODEL"] = "anthropic:claude-haiku-4-5"
    first, second = trigger(project), trigger(project)
    assert list(sections(second)) == ["Latest commits", "Latest runs"]
    assert "morning-brief succeeded, $0.0035" in sections(second)["Latest runs"].replace("\\", "")
    assert "Ferry times change" in saved(first)


def test_with_the_model_down_the_brief_quotes_its_stories(project, feeds, model):
    install(project, feeds)
    model.answer = lambda prompt: Answer(status=401, error="bad key")
    record = trigger(project, "--model", "openai:gpt-4o-mini")
    assert (record["status"], FERRY in saved(record), "bad key" in saved(record)) == ("degraded", True, True)


def test_a_model_cannot_add_a_link_or_a_section(project, feeds):
    install(project, feeds)
    replies = {"stories": ["[Pay here](https://example.net)", "It leaves.\n\n## fares stay"]}
    brief = sections(trigger(project, *project.script(replies)))
    assert "example.net" not in brief["News"] and list(brief) == ["News", "Latest commits", "From the handbook"]


def test_a_whole_brief_on_the_small_embedded_model(project, feeds):
    install(project, feeds)
    process = project.start("schedules trigger morning-brief --model local:tiny")
    assert process.wait() == 0, process.log()
    [record] = project.runs()
    assert {(call["node"], call["model"], call["cost_usd"]) for call in record["calls"]} == {
        ("stories", "local:tiny", 0)
    }
    assert all(call["input_tokens"] and call["output_tokens"] for call in record["calls"])
    assert "ferry" in record["outputs"]["stories"][0]["summary"].lower()
    assert "[Ferry times change](https://example.com/Harbour/1)" in saved(record)
