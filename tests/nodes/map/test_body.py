import pytest

from runner.language.repo import Repo
from runner.language.worst_case import WorstCases
from runner.lint.linter import Linter
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.project import called
from tests.support.web import serve


def body(**nodes):
    judge = node("switch", cases={"keep": "'cave' in value|string"})
    return flow("q -> judge, judge.keep -> write -> out", judge=judge, **nodes)


def mapped(edges="q -> each -> out", top=None, inner=None, **nodes):
    top = {"model": "openai:gpt-4o-mini"} | (top or {})
    return flow(edges, top, each=node("map", max_tasks=5, body=inner or body()), **nodes)


TASKS, TWO = "cave one\nsea\ncave two", {"each/write": ["A", "B"]}
SECTIONS = "### cave one\n\nA\n\n### cave two\n\nB"


@pytest.mark.parametrize(
    ("join", "answer"),
    [(None, SECTIONS), ({}, SECTIONS), ({"title": "T"}, f"# T\n\n{SECTIONS}"), ({"as": "list"}, ["A", "B"])],
)
def test_it_gives_what_a_join_gives(project, join, answer):
    project.workflow(mapped() if join is None else mapped("q -> each -> j -> out", j=node("join", **join)))
    assert project.findings() == []
    run = project.run(TASKS, replies=TWO)
    assert (run["outputs"]["out"], called(run)) == (answer, ["each/write"] * 2)


@pytest.mark.parametrize(("text", "answer"), [("a", ["R"]), ("a\nb", ["R", "R"]), ("", None)])
def test_a_list_of_one_is_a_list_and_none_ends_the_branch(project, text, answer):
    project.workflow(flow("q -> each -> a -> j -> out", each=node("map"), j=node("join", **{"as": "list"})))
    assert project.run(text, replies={"a": ["R", "R"]})["outputs"].get("out") == answer


def test_a_list_has_no_title(project):
    project.workflow(flow("q -> j -> out", j=node("join", title="T", **{"as": "list"})))
    assert [rule for _, _, rule in project.findings()] == ["schema"]


def test_bodies_nest_and_see_the_outer_inputs(project):
    inner = flow("q -> out", q=node("input", text="{{ value }}{{ inputs.mark }}"))
    outer = flow("q -> m -> out", m=node("map", body=inner))
    inputs = {"text": {"type": "string"}, "mark": {"type": "string", "default": "!"}}
    project.workflow(mapped("q -> each -> j -> out", {"inputs": inputs}, outer, j=node("join", **{"as": "list"})))
    assert project.findings() == []
    assert project.run("a\nb")["outputs"]["out"] == ["a!", "b!"]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("type: agent", "type: agnet", "schema"),
        ("judge.keep ->", "judge.kep ->", "unknown-port"),
        ("prompt: Go", "prompt: '{{ nodes.each }}'", "template"),
        ("prompt: Go", "skills: [none.md]", "missing-file"),
        ("prompt: Go", "tools: [none]", "unknown-tool"),
    ],
)
def test_a_finding_is_at_its_own_line(project, old, new, rule):
    file = project.workflow(mapped(inner=body(write=node("agent", prompt="Go"))))
    project.edit("workflows/w.yaml", old, new)
    line = next(place for place, text in enumerate(file.read_text().split("\n"), 1) if new in text)
    assert project.findings() == [("workflows/w.yaml", line, rule)]


def test_a_body_cannot_mount_its_own_workflow(project):
    project.workflow(mapped(inner=body(write=node("workflow", uses="w"))))
    assert [rule for _, _, rule in project.findings()] == ["mount-cycle"]


def test_it_costs_what_a_worker_costs(project):
    project.workflow(mapped())
    top = {"model": "openai:gpt-4o-mini"}
    project.workflow(flow("q -> each -> a -> j -> out", top, each=node("map", max_tasks=5), j=node("join")), "v")
    linter = Linter(Repo(project.root))
    for costs in (linter.ceilings, WorstCases(linter.settings, linter.mounted)):
        assert costs.of(linter.workflow("w")) == costs.of(linter.workflow("v"))
    assert linter.ceilings.of(linter.workflow("w")).calls == 5


def test_a_failure_names_the_node_and_a_skip_loses_one_task(project):
    replies = {"each/write": [{"error": 400}, "B"]}
    project.workflow(mapped())
    assert ending(project.run(TASKS, replies=replies, code=1)) == ("failed", "each/write", "model")
    project.workflow(mapped(inner=body(write=node("agent", on_error="skip"))))
    assert ending(project.run(TASKS, replies=replies)) == ("degraded", "B")


def test_tasks_wait_for_a_person_one_by_one(project, model, either_database):
    project.workflow(mapped(inner=flow("q -> write -> ok, ok.approved -> out", ok=node("approval"))))
    run = project.run("a\nb", code=3)
    assert [one["node"] for one in run["waiting"]] == ["each/ok"] * 2
    project.cli("reject", run["id"], code=3)
    assert ending(project.cli("approve", run["id"], "--json")) == ("succeeded", "A reply.")
    assert len(model.requests) == 2


@pytest.mark.parametrize("titles", [["sea"], ["sea", "cave"]])
def test_an_item_that_ends_with_nothing_is_seen(project, titles):
    project.workflow(
        mapped("news -> each -> out", news=node("fetch", new_only=True, sources=[{"feed": "https://example.com/f"}]))
    )
    sources = {"news": [{"title": title, "url": f"https://example.com/{title}"} for title in titles]}
    first = {"sources": sources, "replies": {"each/write": ["A"] * (len(titles) - 1)} if titles[1:] else {}}
    first["expect"] = {"decisions": {"each/judge": ["else", "keep"][: len(titles)]}}
    second = {"sources": sources, "expect": {"status": "empty", "decisions": {"each/judge": None}}}
    project.write("workflows/w.tests.yaml", {"cases": [{"name": "twice", **first, "then": [second]}]})
    assert "1 passed" in project.cli("test")


def test_each_task_sends_its_own_request(project):
    with serve() as site:
        site.routes["/"] = "Sent."
        project.workflow(mapped(inner=body(write=node("http", url=site.url + "/", method="POST", json="{{ value }}"))))
        assert project.run(TASKS)["status"] == "succeeded"
    assert sorted(request.body for request in site.requests) == [b'"cave one"', b'"cave two"']


def test_a_retry_keeps_the_tasks_that_finished(project, model):
    project.workflow(mapped())
    project.edit("workflows/w.yaml", "max_tasks: 5", "concurrency: 1")
    project.commit()
    model.answer = lambda prompt: Answer(status=400) if "two" in prompt else "A"
    run = project.run(TASKS, code=1)
    model.answer = lambda prompt: "B"
    assert (project.cli("runs retry", run["id"], "--json")["answer"], len(model.requests)) == (SECTIONS, 3)


def test_an_edit_of_a_task_must_fit_the_schema_of_its_writer(project):
    lister = node("agent", output_schema={"type": "array", "items": {"type": "object", "required": ["n"]}})
    inner = flow("q -> ok, ok.approved -> out", ok=node("approval"))
    project.workflow(mapped("q -> a -> each -> out", inner=inner, a=lister))
    run = project.run("Go.", replies={"a": ['[{"n": 1}]']}, code=3)
    project.cli("approve", run["id"], "--edit", str(project.write("edit.json", "{}")), code=2)
    assert "`output_schema` of 'a'" in project.said()


def test_a_plan_and_a_drawing_look_inside(project):
    project.workflow(mapped(inner=flow("q -> ok, ok.approved -> out", ok=node("approval"))))
    assert "ok.approved → out" in project.cli("graph w")
    project.commit()
    project.workflow(mapped())
    assert "each/ok" in project.cli("plan --base HEAD").partition("Removed approval")[2].split("\n")[0]


def test_lint_can_follow_types_into_a_body_and_out(project):
    news = node("fetch", sources=[{"feed": "https://example.com/f"}])
    inner = flow("q -> write -> out", write=node("agent", prompt="{{ value.titel }}"))
    after = node("output", text="{{ value[0].reslt }}")
    file = project.workflow(mapped("news -> each -> out", inner=inner, news=news, out=after))
    lines = [place for place, text in enumerate(file.read_text().split("\n"), 1) if "titel" in text or "reslt" in text]
    assert project.findings() == [("workflows/w.yaml", line, "type") for line in lines]


@pytest.mark.parametrize(("approval", "found"), [(False, ["trust"]), (True, [])])
def test_an_approved_tool_in_a_body_is_trusted(project, approval, found):
    project.write("workflows/notes/a.md", "Private.")
    tools = {"notes": node("knowledge", path="notes"), "web": node("web_fetch", approval=approval)}
    news = node("fetch", sources=[{"feed": "https://example.com/f"}])
    inner = flow("q -> write -> out", write=node("agent", tools=["notes", "web"]))
    file = project.workflow(mapped("news -> each -> out", {"tools": tools}, inner, news=news))
    line = file.read_text().split("\n").index("        write:") + 1
    assert project.findings() == [("workflows/w.yaml", line, rule) for rule in found]
