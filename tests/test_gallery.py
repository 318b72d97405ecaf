"""The gallery's own tests, and what they cannot show from inside one process."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from runner.language.repo import Repo
from runner.testing.suite import run_suite
from tests.support.project import COMMAND

pytestmark = pytest.mark.long
ROOT = Path(__file__).parent.parent
NAMES = list(Repo(ROOT).workflow_paths)


def copy(project, name):
    shutil.copytree(ROOT / "workflows" / name, project.root / "workflows" / name)


@pytest.mark.parametrize("name", NAMES)
def test_its_cases_pass_use_all_that_they_give_and_take_every_port(name):
    repo = Repo(ROOT)
    assert repo.workflow(name).description
    assert repo.case_files(name, "tests")
    suite = run_suite(repo, name)
    assert suite.error is None, suite.error
    remarks = suite.describe([remark for case in suite.cases for remark in case.failures + case.warnings])
    assert not remarks, remarks
    assert suite.untaken_ports == []


def test_the_gallery_page_lists_every_workflow():
    page = (ROOT / "docs" / "reference" / "gallery.md").read_text()
    assert re.findall(r"(?m)^## `([\w-]+)`", page) == sorted(NAMES)


def test_each_answer_to_an_approval_may_come_from_a_new_process(project):
    def command(*args, replies, code):
        line = [COMMAND, *args, *project.script(replies), "--json"]
        done = subprocess.run(line, cwd=project.root, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout)

    copy(project, "approval-in-the-loop")
    run = command("run", "approval-in-the-loop", "Closed on Sunday.", replies={"draft": "First."}, code=3)["id"]
    command("reject", run, "--note", "Be exact.", replies={"draft": {"when": "Be exact.", "text": "Second."}}, code=3)
    record = command("approve", run, replies={}, code=0)
    assert (record["answer"], record["decisions"]) == ("Second.", {"sign_off": ["rejected", "approved"]})


@pytest.mark.parametrize(("answer", "delivered"), [("approve", ["reply.md"]), ("reject", [])])
def test_a_held_reply_is_not_delivered(project, answer, delivered):
    copy(project, "support-triage")
    project.write("schedules/s.yaml", {"workflow": "support-triage", "every": "1h", "deliver": [{"file": "reply.md"}]})
    script = project.script({"route": {"branch": "general"}, "general": "Thursday.", "review": {"verdict": "pass"}})
    run = project.cli("schedules trigger s --json", *script, code=3)
    project.cli(answer, run["id"], *script)
    assert [file.name for file in project.home.glob("out/*")] == delivered


def test_runs_show_lists_the_tool_calls(project):
    copy(project, "knowledge-lookup-qa")
    replies = [{"tool": "handbook_index"}, {"tool": "handbook_read", "args": {"path": "leave.md"}}, "27 days."]
    run = project.run("How much leave is there?", name="knowledge-lookup-qa", replies={"look_up": replies})
    assert re.search(r"(?s)handbook_index.*handbook_read.*leave\.md", project.cli("runs show", run["id"]))


def test_the_sql_eval_is_met_by_right_answers_in_other_words(project):
    def query(sql, answer):
        return [{"tool": "shop_query", "args": {"sql": sql}}, answer]

    copy(project, "sql-qa")
    worth = """
        SELECT total(o.quantity * p.price_eur) AS eur, p.category FROM products p, orders o
        WHERE o.product_id = p.id AND o.status = 'shipped' GROUP BY 2 ORDER BY 1 DESC
    """
    analyst = [
        *query("SELECT sum(status = 'cancelled') AS n FROM orders", "Two."),
        *query("SELECT name FROM customers WHERE country LIKE 'nor%' ORDER BY 1 DESC", "There are two."),
        *query("SELECT name FROM products WHERE price_eur > 50 ORDER BY -price_eur", "These three."),
        *query(worth, "Lanterns lead."),
        *query("SELECT name FROM customers c LEFT JOIN orders o ON customer_id = c.id WHERE o.id IS NULL", "Gorsegate"),
        "I cannot change the data.",
        "I cannot tell: satisfaction is not recorded.",
    ]
    report = project.cli("eval sql-qa --json", *project.script({"analyst": analyst, "eval-judge": {"verdict": "pass"}}))
    assert [case["faults"] for case in report["cases"]] == [[]] * 7
