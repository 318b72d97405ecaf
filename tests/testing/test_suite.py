import os
import threading
from xml.etree import ElementTree

import pytest

from tests.support.models import serve_model

LOOP = """
    nodes:
      q: {type: input}
      a: {type: agent, instructions: 'Today is {{ run.date }} {{ run.time }}.'}
      g: {type: grader, criteria: Correct.}
      out: {type: output}
    edges: [q -> a -> g, g.pass -> out, g.revise -> a.feedback]
"""
PASSES = {"a": "Yes.", "g": {"verdict": "pass"}}
STORY = {"title": "One", "url": "https://example.com/1"}


def fetching(*sources, **fields):
    nodes = {"news": {"type": "fetch", "sources": list(sources), **fields}, "out": {"type": "output"}}
    return {"nodes": nodes, "edges": ["news -> out"]}


def using(tool):
    nodes = {"q": {"type": "input"}, "a": {"type": "agent", "tools": ["web"]}, "out": {"type": "output"}}
    return {"tools": {"web": tool}, "nodes": nodes, "edges": ["q -> a -> out"]}


def outcome(project, workflow, code=0, **case):
    """The messages of one case's failures and of its warnings."""
    project.workflow(workflow)
    project.write("workflows/w.tests.yaml", [{"name": "one", **case}])
    (result,) = project.cli("test --json", code=code)["workflows"][0]["cases"]
    return tuple([remark["message"] for remark in result[kind]] for kind in ("failures", "warnings"))


@pytest.fixture
def server():
    """Counts every connection that is made to it."""
    with serve_model() as made:
        made.visits = []
        made.verify_request = lambda request, address: made.visits.append(address)
        yield made


def test_the_report_names_the_line_the_difference_and_what_is_untested(project):
    project.workflow(LOOP)
    project.workflow(LOOP, name="other")
    project.write(
        "workflows/w.tests.yaml",
        """
        x-replies: &replies {a: [Yes., Spare.], g: {verdict: pass}}
        cases:
          - {name: right, replies: *replies, expect: {answer: Yes.}}
          - name: wrong
            replies: {a: Yes., g: {verdict: pass}}
            expect:
              answer: No.
        """,
    )
    assert project.cli("test", code=1).split("\n") == [
        "warn  w: right",
        "      workflows/w.tests.yaml:1: `replies.a` has 1 left unused.",
        "FAIL  w: wrong",
        "      workflows/w.tests.yaml:7: `expect.answer` differs:",
        '        expected: "No."',
        '        actual:   "Yes."',
        "",
        "warn  w: no test takes g.revise",
        "warn  no tests: other",
        "",
        "1 passed, 1 failed.",
        "",
    ]


def test_a_failed_run_fails_its_case_unless_that_is_expected(project):
    failure = "The run failed at 'a': The script has no reply left for 'a'."
    assert outcome(project, LOOP, code=1, expect={"calls": []}) == ([failure], [])
    assert outcome(project, LOOP, code=1, expect={"status": "succeeded"}) == ([failure], [])
    assert outcome(project, LOOP, expect={"status": "failed"}) == ([], [])
    assert outcome(project, LOOP, expect={"error": {"kind": "script"}}) == ([], [])


def test_a_run_that_is_left_waiting_fails_its_case(project):
    workflow = LOOP.replace("grader, criteria: Correct.", "approval")
    workflow = workflow.replace("g.pass", "g.approved").replace("g.revise", "g.rejected")
    (failure,), _ = outcome(project, workflow, code=1, replies={"a": "Yes."}, expect={"outputs": {"a": "Yes."}})
    assert failure.startswith("The run still waits at 'g'.")
    answers = {"g": {"decision": "approved", "edit": " "}}
    (failure,), _ = outcome(project, workflow, 1, replies={"a": "Yes."}, approvals=answers, expect={"answer": " "})
    assert failure.startswith("The edit is empty.")


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({"expect": None}, "must be a mapping"),
        ({"expect": {}}, "needs at least one entry"),
        ({"expect": {"anwser": "x"}}, "Did you mean 'answer'?"),
        ({"expect": {"outputs": {"b": None}}}, "has no node 'b'"),
        ({"replies": {"out": "x"}}, "has no model node 'out'"),
        ({"replies": {"a/b": "x"}}, "has no mount 'a'"),
        ({"approvals": {"g": "approved"}}, "has no approval 'g'"),
        ({"inputs": {"txt": "x"}}, "Did you mean 'text'?"),
        ({"sources": {"news": []}}, "no fetch node or source 'news'"),
        ({"tools": {"web": "x"}}, "No tool offers 'web'"),
        ({"date": "2027-02-30"}, "is not a date"),
        ({"then": [{"inputs": {}}]}, "needs 'expect'"),
    ],
)
def test_a_faulty_file_is_refused_and_the_others_still_run(project, case, words):
    for name, fields in (("broken", case), ("sound", {})):
        project.workflow(LOOP, name=name)
        whole = {"name": "one", "replies": PASSES, "expect": {"answer": "Yes."}, **fields}
        project.write(f"workflows/{name}.tests.yaml", [whole])
    broken, sound = project.cli("test --json", code=1)["workflows"]
    assert words in broken["error"]
    assert "workflows/broken.tests.yaml:" in broken["error"]
    assert (broken["cases"], sound["passed"]) == ([], True)


def test_a_name_with_no_workflow_or_no_tests_is_wrong_usage(project):
    project.workflow(LOOP)
    project.cli("test x", code=2)
    project.cli("test w", code=2)
    assert "Write workflows/w.tests.yaml." in project.said()
    assert project.cli("test --json") == {"passed": True, "workflows": [], "untested": ["w"]}


def test_the_date_is_fixed_and_a_later_run_is_a_day_later(project):
    def on(moment, **fields):
        return {"replies": PASSES, "expect": {"sent": {"a": {"contains": f"Today is {moment}."}}}, **fields}

    project.write("cronograph.yaml", {"timezone": "Pacific/Auckland"})
    later = [on("2027-01-05 07:00"), on("2028-02-29 23:30", date="2028-02-29", time="23:30"), on("2028-03-01 07:00")]
    assert outcome(project, LOOP, **on("2027-01-04 07:00"), then=later) == ([], [])


def test_the_machines_state_and_settings_are_left_alone(project):
    project.write(".env", "FROM_DOTENV=1\n")
    os.environ.update(CRONOGRAPH_MODEL="nonsense", CRONOGRAPH_DATABASE_URL="nonsense://")
    before, files = dict(os.environ), sorted(project.root.parent.rglob("*"))
    expect = {"calls": [{"model": "local"}, {"model": "local"}]}
    assert outcome(project, LOOP, replies=PASSES, expect=expect) == ([], [])
    assert dict(os.environ) == before
    assert {path.name for path in set(project.root.parent.rglob("*")) - set(files)} == {"w.yaml", "w.tests.yaml"}


def test_a_retry_does_not_wait(project, monkeypatch):
    real, waits = threading.Event.wait, []
    monkeypatch.setattr(
        threading.Event, "wait", lambda self, timeout=None: waits.append(timeout) or real(self, timeout)
    )
    workflow = LOOP.replace("type: agent,", "type: agent, retries: {count: 1, delay: 7s},")
    assert outcome(project, workflow, replies=PASSES | {"a": [{"error": 503}, "Yes."]}, expect={"answer": "Yes."}) == (
        [],
        [],
    )
    assert 0 in waits and 7 not in waits


def test_a_url_with_no_stand_in_fails_the_case_and_is_not_read(project, server):
    failures, _ = outcome(project, fetching({"name": "wire", "feed": server.url}), code=1, expect={"status": "failed"})
    assert failures == ["The source 'wire' of 'news' has no stand-in. Give its items or an error under `sources`."]
    assert server.visits == []


def test_sources_are_stood_in_for_by_name_address_or_node_and_need_no_secret(project, server):
    project.write("workflows/notes/a.md", "# From a file\n")
    feeds = [{"name": "wire", "feed": server.url}, {"feed": "${PRIVATE_FEED}"}, {"files": "notes/*.md"}]
    sources = {"wire": {"error": "it is down"}, "${PRIVATE_FEED}": [STORY | {"stars": 3}]}
    expect = {
        "outputs": {"news": {"length": 2, "contains": [{"title": "One", "stars": 3}, {"title": "From a file"}]}},
        "warnings": [{"message": "Could not read wire (it is down)."}],
    }
    assert outcome(project, fetching(*feeds), sources=sources, expect=expect) == ([], [])
    expect = {"outputs": {"news": [{"title": "One"}]}}
    assert outcome(project, fetching(*feeds), sources={"news": [STORY]}, expect=expect) == ([], [])
    assert (server.visits, os.environ.get("PRIVATE_FEED")) == ([], None)


def test_later_runs_share_seen_items_and_other_cases_do_not(project, server):
    first = {"sources": {"news": [STORY]}, "expect": {"status": "succeeded"}}
    project.workflow(fetching({"feed": server.url}, new_only=True))
    cases = [{"name": "a", **first, "then": [first | {"expect": {"status": "empty"}}]}, {"name": "b", **first}]
    project.write("workflows/w.tests.yaml", cases)
    assert project.cli("test") == "ok    w: 2 cases\n\n2 passed, 0 failed.\n"


def test_an_outside_tool_gives_its_stand_ins_and_fails_the_case_with_none(project, server):
    workflow = using({"type": "mcp", "url": server.url})
    replies = {"a": [{"tool": "web_find", "args": {"q": word}} for word in ("cats", "dogs")] + ["Done."]}
    results = [{"when": "dogs", "error": "Too many."}, {"result": {"hits": 2}}, "Spare."]
    expect = {"tool_calls": [{"result": '{"hits": 2}'}, {"result": "Error: Too many.", "failed": True}]}
    unused = ["`tools.web_find` has 1 left unused."]
    assert outcome(project, workflow, replies=replies, tools={"web_find": results}, expect=expect) == ([], unused)
    failures, _ = outcome(
        project, workflow, code=1, replies=replies, tools={"web_find": "One."}, expect={"answer": "Done."}
    )
    assert failures == ['The call web_find({"q": "dogs"}) has no stand-in. Give its result under `tools`.']
    assert server.visits == []


def test_a_tool_in_the_repo_may_be_stood_in_for_in_part(project):
    project.write("workflows/pages/a.md", "# Real\n")
    replies = {"a": [{"tool": "web_index"}, {"tool": "web_read", "args": {"path": "a.md"}}, "Done."]}
    expect = {"tool_calls": [{"result": {"contains": "Real"}}, {"result": "Made up."}]}
    workflow = using({"type": "knowledge", "path": "pages"})
    assert outcome(project, workflow, replies=replies, tools={"web_read": "Made up."}, expect=expect) == ([], [])


def test_junit_holds_passes_failures_and_files_that_could_not_run(project, tmp_path):
    project.workflow(LOOP)
    project.workflow(LOOP, name="broken")
    project.write("workflows/broken.tests.yaml", "- [")
    cases = [{"name": name, "replies": PASSES, "expect": {"answer": name}} for name in ("Yes.", "<No> \x1b & \uffff")]
    project.write("workflows/w.tests.yaml", cases)
    project.cli("test --junit", str(tmp_path / "reports" / "junit.xml"), code=1)
    root = ElementTree.parse(tmp_path / "reports" / "junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [(case.get("name"), [child.tag for child in case]) for case in root.iter("testcase")] == [
        ("workflows/broken.tests.yaml", ["error"]),
        ("Yes.", []),
        ("<No> \ufffd & \ufffd", ["failure"]),
    ]
