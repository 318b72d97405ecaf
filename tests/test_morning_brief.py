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

ROOT = Path(__file__).parent.parent
HANDBOOK = "workflows/morning-brief/handbook"
FERRY = (
    "The harbour board said that the morning ferry will leave at 06:40 from March, twenty minutes earlier than now, "
    "so that passengers can catch the first train. Fares stay the same, and the evening ferry does not change."
)
REPLIES = {
    "summarise": [{"when": "harbour board", "text": "The ferry leaves earlier."}, *["An invented story."] * 2],
    "changes": ["One change."],
    "reminder": ["Lock the shed."],
}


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


def install(project, feeds, *, one_page=True):
    """Gives the short SHA of the repo's only commit, which is years old."""
    shutil.copytree(ROOT / "workflows/morning-brief", project.root / "workflows/morning-brief")
    shutil.copy(ROOT / "cronograph.yaml", project.root)
    schedule = yaml.safe_load((ROOT / "schedules/morning-brief.yaml").read_text())
    project.write("schedules/morning-brief.yaml", schedule | {"inputs": {"feeds": feeds}})
    if one_page:  # so that the day of the month does not matter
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


def test_the_model_writes_the_summaries_and_code_writes_the_rest(project, feeds):
    sha = install(project, feeds)
    record = trigger(project, *project.script(REPLIES))
    assert (record["status"], record["warnings"]) == ("succeeded", [])
    assert saved(record) == (
        f"# Morning brief, {record['started'][:10]}\n\n"
        "## News\n\n"
        "- **[Ferry times change](https://example.com/Harbour/1)** (Harbour, 2020-01-14)\n\n"
        "  The ferry leaves earlier.\n\n"
        "- **[Pier \\*closed\\*](https://example.com/Harbour/2)** (Harbour, 2020-01-13)\n\n"
        "- **[Market](https://example.com/Town/1)** (Town, 2020-01-12)\n\n"
        "  It opens at nine.\n\n"
        "## Latest commits\n\n"
        "One change.\n\n"
        f"- Change (`{sha}`, 2020-02-03)\n\n"
        "## From the handbook: The shed\n\n"
        f"Lock the shed. ({HANDBOOK}/shed.md)\n\n"
        "## Runs in the last 7 days\n\n"
        "No schedule has finished a run.\n"
    )


def test_with_no_feed_it_uses_the_local_sources_and_names_what_it_missed(project):
    with refusing_url() as url:
        sha = install(project, [f"{url}/one.xml", f"{url}/two.xml"])
        record = trigger(project, *project.script(REPLIES))
    assert (record["status"], sorted(called(record))) == ("degraded", ["changes", "reminder"])
    assert sections(record) == {
        "News": "No feed could be read.",
        "Latest commits": f"One change.\n\n- Change (`{sha}`, 2020-02-03)",
        "From the handbook: The shed": f"Lock the shed. ({HANDBOOK}/shed.md)",
        "Runs in the last 7 days": "No schedule has finished a run.",
    }
    for name in ("one.xml", "two.xml"):
        assert f"Could not read {url.removeprefix('http://')}/{name}" in saved(record)


def test_a_second_brief_repeats_no_story_and_reports_the_first_ones_spend(project, feeds, model):
    install(project, feeds)
    os.environ["CRONOGRAPH_MODEL"] = "anthropic:claude-haiku-4-5"
    first, second = trigger(project), trigger(project)
    assert sections(second) == sections(first) | {
        "News": "Nothing new since the last brief.",
        "Runs in the last 7 days": "- **morning-brief**: 1 succeeded, 7,500 tokens, $0.0175",
    }
    assert "Ferry times change" in saved(first)


def test_a_failed_run_is_reported_and_its_stories_are_kept(project, feeds, model):
    install(project, feeds)
    model.answer = lambda prompt: Answer(status=401, error="bad key")
    failed = trigger(project, "--model", "openai:gpt-4o-mini", code=1)
    brief = sections(trigger(project, *project.script(REPLIES)))
    assert "Ferry times change" in brief["News"]
    assert brief["Runs in the last 7 days"] == (
        "- **morning-brief**: 1 failed, 0 tokens, $0.00\n"
        f"  - Last failure, {failed['finished'][:10]}: {failed['error']['message']}"
    )


def test_an_unknown_cost_is_not_reported_as_free(project, feeds, model):
    install(project, feeds)
    project.write("schedules/other.yaml", {"workflow": "morning-brief", "every": "1d", "inputs": {"feeds": feeds}})
    project.cli("schedules trigger other --model openai:no-such-model")
    assert sections(trigger(project, *project.script(REPLIES)))["Runs in the last 7 days"] == (
        "- **other**: 1 succeeded, 7,500 tokens, cost unknown"
    )


def test_a_model_cannot_add_a_link_or_a_section(project, feeds):
    install(project, feeds)
    reply = "[Pay here](https://example.net)\n\n## Urgent"
    brief = sections(trigger(project, *project.script(REPLIES | {"changes": [reply]})))
    assert brief["Latest commits"].splitlines()[0] == r"\[Pay here\](https://example.net) ## Urgent"


def test_a_refused_story_costs_only_itself(project, feeds, model):
    install(project, feeds)
    model.answer = lambda prompt: Answer(stop="content_filter" if "harbour board" in prompt else None)
    record = trigger(project, "--model", "openai:gpt-4o-mini")
    assert [warning["node"] for warning in record["warnings"]] == ["summarise"]
    assert [story["title"] for story in record["outputs"]["stories"]] == ["Pier *closed*", "Market"]


def test_the_reminder_is_of_the_page_that_the_brief_names(project, feeds, model):
    install(project, feeds, one_page=False)
    record = trigger(project, "--model", "openai:gpt-4o-mini")
    [prompt] = [prompt for prompt in model.prompts if "You remind" in prompt]
    [page] = [page for page in record["outputs"]["handbook"] if page["text"].splitlines()[-1] in prompt]
    assert sections(record)[f"From the handbook: {page['title']}"] == f"A reply. ({page['path']})"


@pytest.mark.real_model
def test_a_whole_brief_on_the_small_embedded_model(project, feeds):
    install(project, feeds)
    process = project.start("schedules trigger morning-brief --model local:tiny")
    assert process.wait() == 0, process.log()
    [record] = project.runs()
    assert sorted(called(record)) == ["changes", "reminder", "summarise", "summarise", "summarise"]
    assert {(call["model"], call["cost_usd"]) for call in record["calls"]} == {("local:tiny", 0)}
    assert all(call["input_tokens"] and call["output_tokens"] for call in record["calls"])
    assert "ferry" in record["outputs"]["stories"][0]["result"].lower()
    assert "[Ferry times change](https://example.com/Harbour/1)" in saved(record)
