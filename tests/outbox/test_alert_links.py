import json

from runner.content.html import to_html
from runner.ledger import workers
from runner.ledger.state import State
from tests.support.rig import WAITS
from tests.support.web import serve


def test_an_approval_alert_links_to_its_page_while_a_daemon_serves_it(project, either_database):
    project.workflow(WAITS)
    with serve({"/alert": ""}) as site:
        alert = [{"webhook": f"{site.url}/alert"}, {"file": "alert.md"}]
        project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "alert": alert})
        project.cli("schedules trigger s", code=3)
        with State(project.root).database.write() as connection:
            workers.note_alive(connection, "one", 3600, "https://briefs.example.com")
        page = f"https://briefs.example.com/runs/{project.cli('schedules trigger s --json', code=3)['id']}"
    assert [json.loads(request.body)["url"] for request in site.requests] == [None, page]
    assert f'href="{page}"' in to_html((project.home / "out" / "alert.md").read_text())
