import pytest

from tests.lint.samples import found, mounting, one_agent, write

FILES = {"w": mounting(), "child": one_agent()}
CASE = "- name: a\n  expect: {status: succeeded}\n"


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        (f"{CASE}  replies: {{workflow/agent: Hello.}}\n  inputs: {{text: a}}", []),
        ("", ["syntax"]),
        ("- name: [", ["syntax name"]),
        (f"{CASE}  name: b", ["duplicate-key name"]),
        (f"{CASE}  reply: {{}}", ["schema reply"]),
        (CASE * 2, ["schema name"]),
        (f"{CASE}  replies: {{agent: Hello.}}", ["unknown-node replies"]),
        (f"cases:\n{CASE}  approvals: {{workflow/agent: approved}}", ["unknown-node approvals"]),
        (f"{CASE}  sources: {{news: []}}", ["unknown-node sources"]),
        (f"{CASE}  then:\n  - expect: {{outputs: {{inputs: a}}}}", ["unknown-node expect"]),
        (f"{CASE}  then:\n  - inputs: {{text: 1}}\n    expect: {{answer: a}}", ["inputs inputs"]),
        (f"{CASE}  inputs: {{topic: a}}\n  tools: {{search: a}}", ["inputs inputs", "unknown-tool tools"]),
        (f"{CASE}  inputs: {{topic: a}}\n  replies: {{nobody: a}}", ["unknown-node replies"]),
    ],
)
def test_tests(project, tests, expected):
    assert found(project, FILES | {"workflows/w.tests.yaml": tests}) == [f"w.tests {one}" for one in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cases:\n- {name: a, exact: b}", []),
        ("cases:\n- name: a", ["schema name"]),
        ("judge: nope\ncases:\n- name: a\n  pattern: (", ["unknown-model judge", "pattern pattern"]),
        ("cases:\n- name: a\n  sql: select 1", ["unknown-tool sql"]),
        ("cases:\n- name: a\n  exact: b\n  inputs: {topic: a}", ["inputs inputs"]),
    ],
)
def test_evals(project, text, expected):
    files = {"workflows/w/workflow.yaml": one_agent(), "workflows/w/eval.yml": text}
    assert found(project, files) == [f"w/eval.yml {one}" for one in expected]


def test_the_form_is_checked_even_beside_a_broken_workflow(project):
    files = {"w": "nodes: [", "workflows/w.tests.yaml": "- name: a", "workflows/w.tests.yml": CASE}
    assert found(project, files) == ["w.tests schema name", "w.tests.yml duplicate-key name", "w syntax nodes"]


def test_broken_tests_stop_no_run(project):
    write(project, {"w": one_agent(), "workflows/w.tests.yaml": "- [", "workflows/w.eval.yaml": "cases: 1"})
    assert [rule for _, _, rule in project.findings()] == ["schema", "syntax"]
    assert project.run("a", replies={"agent": ["Hello."]})["answer"] == "Hello."
