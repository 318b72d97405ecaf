import json
import re

import pytest

from runner.outbox import feedback_links
from tests.support import feedback
from tests.support.mail import serve_mail
from tests.support.web import serve


@pytest.fixture
def asking(project):
    feedback.write_repo(project)
    feedback.serve_pages_at(project)
    return project


def warnings(sent):
    return [warning["message"] for warning in sent.record["warnings"]]


def test_each_story_has_its_links_and_the_record_has_none(asking):
    sent = feedback.deliver(asking)
    assert len({*sent.useful, *sent.wrong}) == 4 and sent.wrong[0].startswith(feedback.PAGES)
    assert f"  {feedback.WRONG}  \n  *town · [Useful]({sent.useful[0]}) · [Wrong]({sent.wrong[0]})*\n" in sent.text
    assert re.sub(r" · \[Useful.*\*", "*", sent.text) == sent.record["answer"] + "\n"
    assert (sent.record["status"], warnings(sent)) == ("succeeded", [])
    assert "/feedback/" not in json.dumps(sent.record)


@pytest.mark.long
def test_mail_chat_and_webhooks_have_the_same_links_and_a_data_file_has_none(asking):
    with serve({"*": "ok"}) as site, serve_mail() as mail:
        host = site.url.removeprefix("http://")
        targets = [{"file": "brief.md"}, {"file": "brief.csv"}, {"webhook": f"{site.url}/hook"}]
        targets += [{"notify": f"json://{host}/text"}, {"notify": "${CHAT}"}, {"notify": "${MAIL}"}]
        feedback.write_repo(asking, deliver=targets)
        mail_url = f"mailto://127.0.0.1:{mail.port}?from=a@example.com&to=b@example.com"
        asking.write(".env", f"CHAT=mmost://{host}/{'t' * 26}\nMAIL={mail_url}\n")
        sent = feedback.deliver(asking)
    assert {one["status"] for one in sent.record["deliveries"]} == {"sent"}
    hook, text, chat = (json.loads(request.body) for request in site.requests)
    parts = [mail.mails[0].message.get_body([kind]).get_content() for kind in ("plain", "html")]
    for shown in (hook["answer"], text["message"], chat["text"], *parts):
        assert (feedback.links(shown, "useful"), feedback.links(shown, "wrong")) == (sent.useful, sent.wrong)
    about = {"title": "Bridge reopens", "url": "https://town.example/bridge", "source": "town"}
    marks = {"useful": sent.useful[0], "wrong": sent.wrong[0]}
    assert hook["stories"][0] == {"id": feedback.story_id(sent.wrong[0]), **about, **marks}
    assert "/feedback/" not in (asking.home / "out/brief.csv").read_text()


def test_an_entry_and_an_environment_choose_for_themselves(project, monkeypatch):
    entries = {"quiet": {}, "asks": {"feedback": True}, "staged": {"environments": {"staging": {"feedback": True}}}}
    feedback.write_repo(project, feedback=False, for_each=entries)
    project.write("cronograph.yaml", {"environments": {"staging": {}}})
    monkeypatch.setenv("CRONOGRAPH_ENV", "staging")
    assert feedback.deliver(project, "s.quiet").record["warnings"] == []
    feedback.serve_pages_at(project)
    assert [len(feedback.deliver(project, f"s.{name}").wrong) for name in ("asks", "staged")] == [2, 2]


def test_with_no_address_it_is_delivered_and_the_owner_is_told(project):
    feedback.write_repo(project, deliver=[{"file": "brief.md", "when": "succeeded"}])
    sent = feedback.deliver(project)
    assert (sent.record["status"], sent.text) == ("succeeded", sent.record["answer"] + "\n")
    assert warnings(sent) == [f"It was sent without feedback links. {feedback_links.NO_ADDRESS}"]


def test_doctor_says_where_the_links_lead(project):
    feedback.write_repo(project)
    project.workflow({"nodes": {"a": {"type": "input"}, "b": {"type": "output"}}, "edges": ["a -> b"]})

    def said():
        return next(line for line in project.cli("doctor").splitlines() if "feedback" in line)

    assert "without them" in said()
    feedback.serve_pages_at(project, "http://127.0.0.1:8080")
    assert "only this machine" in said()
    feedback.serve_pages_at(project, name="another")
    assert said().startswith("ok") and feedback.PAGES in said()
    assert project.findings() == [("schedules/s.yaml", 6, "feedback")]


@pytest.mark.parametrize("text", ["All is well.", '{"read": "https://town.example/bridge" }'])
def test_an_answer_with_no_stories_is_delivered_as_it_is(asking, text):
    asking.edit("workflows/w.yaml", "{type: output}", json.dumps({"type": "output", "text": text}))
    sent = feedback.deliver(asking)
    assert sent.text == f"{text}\n" and "Its answer has no stories." in warnings(sent)[0]


def test_stories_past_the_limit_have_no_links(asking, monkeypatch):
    monkeypatch.setattr(feedback_links, "MOST_STORIES", 1)
    sent = feedback.deliver(asking)
    assert (len(sent.wrong), warnings(sent)) == (1, ["Only the first 1 of 2 stories have feedback links."])


def test_plan_shows_the_field(project):
    feedback.write_repo(project, feedback=False)
    project.commit()
    feedback.write_repo(project)
    assert re.search(r"feedback.*false.*true", project.cli("plan --base HEAD"))
