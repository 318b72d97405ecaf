"""The README's workflow makes its picture, which is a screenshot of the `mail.html` that this test writes."""

import contextlib
import sqlite3

from tests.docs.manual import apply, blocks, read
from tests.support.mail import serve_mail
from tests.support.news import feed, story
from tests.support.web import serve

PLANNER = story(
    "A new query planner halves the time of large joins",
    "https://databases.example/planner",
    text="The next release has a new query planner, which reorders joins as it learns row counts. In the maintainers' "
    "tests, reports over 10 million rows ran in 4 seconds, down from 9. It will be on by default.",
)
STORAGE = story(
    "Cold storage prices fall by 18%",
    "https://databases.example/storage",
    text="From March the archive tiers cost 18% less in every region. Retrieval fees stay as they are, so the change "
    "helps most those teams that keep old backups for years and seldom read them.",
)
SUMMARIES = {
    PLANNER[
        "title"
    ]: "The planner reorders joins as it learns row counts. Large reports ran in 4 seconds, down from 9.",
    STORAGE["title"]: "Archive tiers cost 18% less from March. Retrieval fees do not change.",
}
CALENDAR = "BEGIN:VCALENDAR\n{}END:VCALENDAR\n".format(
    "".join(
        f"BEGIN:VEVENT\nUID:{start}\nDTSTART:20260105T{start}00\nDURATION:PT30M\nRRULE:FREQ=DAILY\nSUMMARY:{title}\n"
        "END:VEVENT\n"
        for start, title in (("1015", "Stand-up"), ("1500", "Capacity review"))
    )
)
MAIL = f"""\
Morning brief

Today

- 10:15–10:45 Stand-up
- 15:00–15:30 Capacity review

Errors

service   errors
--------  ------
checkout      41
search         7

News

- {PLANNER["title"]} ({PLANNER["url"]})
  {SUMMARIES[PLANNER["title"]]}
  Database Weekly

- {STORAGE["title"]} ({STORAGE["url"]})
  {SUMMARIES[STORAGE["title"]]}
  Database Weekly
"""


def test_the_workflow_makes_the_mail_in_the_picture(project, model, monkeypatch, tmp_path):
    apply(blocks(read("README.md"))[0], project.root)
    project.write("cronograph.yaml", {"models": {"default": "anthropic:claude-haiku-4-5"}})
    project.write("schedules/s.yaml", {"workflow": "morning", "every": "1d", "deliver": [{"notify": "${MAIL_URL}"}]})
    project.commit()
    with contextlib.closing(sqlite3.connect(tmp_path / "metrics.db")) as metrics:
        metrics.executescript(
            "create table daily (service, errors); insert into daily values ('checkout', 41), ('search', 7)"
        )
    model.answer = lambda prompt: next(summary for title, summary in SUMMARIES.items() if title in prompt)
    with serve({"/feed": feed("Database Weekly", PLANNER, STORAGE), "/team": CALENDAR}) as site, serve_mail() as mail:
        monkeypatch.setenv("TEAM_ICS", f"{site.url}/team")
        monkeypatch.setenv("NEWS_FEED", f"{site.url}/feed")
        monkeypatch.setenv("METRICS_URL", f"sqlite:///{tmp_path}/metrics.db")
        monkeypatch.setenv("MAIL_URL", mail.url())
        project.cli("schedules trigger s")
    [sent] = mail.mails
    (tmp_path / "mail.html").write_text(sent.body("html"))
    assert sent.body("plain") == MAIL
