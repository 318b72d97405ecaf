import pytest

from tests.support.flows import ending, flow, node
from tests.support.project import called

LOOP = "q -> a -> s, s.again -> a.feedback, s.else -> out, s.exhausted -> out2"


def switch(test="value | length > 5", **fields):
    return node("switch", cases={"again": test}, **{"max_attempts": 3} | fields)


def test_the_writer_is_told_which_test_sent_it_back(project):
    project.workflow(flow(LOOP, s=switch()))
    record = project.run(replies={"a": ["Far too long", {"when": "`value | length > 5` is true", "text": "Ok"}]})
    assert (ending(record), record["decisions"]) == (("succeeded", "Ok"), {"s": ["again", "else"]})


def test_the_last_attempt_leaves_by_exhausted(project):
    project.workflow(flow(LOOP, s=switch(max_attempts=2)))
    record = project.run(replies={"a": ["Far too long", "Still too long"]})
    assert (record["output"], record["answer"]) == ("out2", "Still too long")


def test_cases_see_the_attempt(project):
    project.workflow(flow(LOOP, s=switch("attempt < 3")))
    record = project.run(replies={"a": list("123")})
    assert (record["output"], called(record)) == ("out", ["a"] * 3)


def test_else_may_go_back_and_the_writer_sees_what_a_judge_said(project):
    edges = "q -> a -> judge -> s, s.else -> a.feedback, s.good -> out, s.exhausted -> out2"
    project.workflow(flow(edges, s=node("switch", cases={"good": "value == 'Yes'"}, max_attempts=2)))
    replies = {"a": ["One", {"when": "It lacks a date", "text": "Two"}], "judge": ["It lacks a date", "Yes"]}
    assert project.run(replies=replies)["output"] == "out"


def test_without_max_attempts_exhausted_is_a_case_like_any_other(project):
    project.workflow(flow("q -> s, s.exhausted -> out, s.else -> out2", s=node("switch", cases={"exhausted": True})))
    assert project.run("hi")["output"] == "out"


@pytest.mark.parametrize(
    ("edges", "s", "said"),
    [
        ("q -> a -> s, s.again -> a.feedback, s.else -> out", node("switch", cases={"again": "value"}), "[port-type]"),
        ("q -> s, s.again -> out, s.else -> out2", node("switch", cases={"again": "attempt > 1"}), "[template]"),
        ("q -> a -> s, s.again -> a.feedback, s.else -> out", switch(), "`s.exhausted`"),
        ("q -> a -> s, s.again -> out2, s.else -> out, s.exhausted -> a.feedback", switch(), "[port-type]"),
        ("q -> s, s.exhausted -> out, s.else -> out2", switch() | {"cases": {"exhausted": "value"}}, "Rename"),
    ],
)
def test_lint_refuses_a_loop_that_nothing_bounds_or_leaves(project, edges, s, said):
    project.workflow(flow(edges, s=s))
    project.cli("lint", code=1)
    assert said in project.said()
