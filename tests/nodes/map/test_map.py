import json
import threading

import pytest

from tests.support.models import Answer
from tests.support.project import called


def fan_out(project, each=(), worker=(), text="{{ inputs.text }}"):
    nodes = {
        "q": {"type": "input", "text": text},
        "each": {"type": "map", **dict(each)},
        "work": {"type": "agent", **dict(worker)},
        "all": {"type": "join"},
        "out": {"type": "output"},
    }
    project.workflow({"model": "openai:m", "nodes": nodes, "edges": ["q -> each -> work -> all -> out"]})


def task_in(prompt):
    return json.loads(prompt)[1][-1]["content"]


def test_each_line_that_is_not_blank_is_a_task(project, model):
    fan_out(project)
    model.answer = lambda prompt: task_in(prompt).upper()
    assert project.run(" one \r\n\n \ntwo\none")["answer"] == "### one\n\nONE\n\n### two\n\nTWO\n\n### one\n\nONE"


@pytest.mark.parametrize(
    ("text", "sent"),
    [("{{ [{'n': 1}, {'n': 2}] }}", ["1", "2"]), ("{{ {'n': 3} }}", ["3"])],
)
def test_structured_tasks_keep_their_fields(project, model, text, sent):
    fan_out(project, worker={"prompt": "{{ value.n }}"}, text=text)
    project.run()
    assert sorted(map(task_in, model.prompts)) == sent


@pytest.mark.parametrize("text", [" \n", "{{ [] }}"])
def test_with_no_task_the_branch_ends(project, text):
    fan_out(project, text=text)
    record = project.run(replies={})
    assert (record["status"], record["answer"], record["warnings"]) == ("empty", None, [])


def test_over_max_tasks_it_keeps_the_first_with_a_warning(project):
    fan_out(project, {"max_tasks": 2})
    record = project.run("a\nb\nc", replies={"work": ["Done", "Done"]})
    assert (record["status"], record["answer"]) == ("degraded", "### a\n\nDone\n\n### b\n\nDone")
    assert record["warnings"] == [{"node": "each", "message": "It kept the first 2 of 3 tasks, as `max_tasks` allows."}]


def test_as_many_tasks_run_at_once_as_concurrency_says(project, model):
    fan_out(project, {"concurrency": 3}, {"retries": 0})
    together, slots = threading.Barrier(3, timeout=30), threading.Semaphore(3)

    def answer(prompt):
        if not slots.acquire(blocking=False):
            return Answer(status=400)
        together.wait()
        model.closing.wait(0.05)
        slots.release()
        return "Done"

    model.answer = answer
    assert called(project.run("\n".join("abcdef"))) == ["work"] * 6


def test_a_worker_that_skips_drops_that_task_alone(project, model):
    fan_out(project, worker={"on_error": "skip"})
    model.answer = lambda prompt: Answer(status=400) if task_in(prompt) == "b" else "Done"
    record = project.run("a\nb\nc")
    assert (record["status"], record["answer"]) == ("degraded", "### a\n\nDone\n\n### c\n\nDone")
    assert project.run("b\nb", code=1)["error"]["node"] == "work"


def test_a_worker_that_fails_starts_no_more_tasks(project, model):
    fan_out(project, {"concurrency": 1})
    model.answer = lambda prompt: Answer(status=400) if task_in(prompt) == "b" else "Done"
    record = project.run("a\nb\nc", code=1)
    assert (record["error"]["node"], called(record), len(model.requests)) == ("work", ["work"], 2)
