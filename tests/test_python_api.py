import datetime

import pytest
from langgraph.graph.state import CompiledStateGraph

import runner
from tests.support.flows import flow, node


def test_run_gives_the_record_and_ask_the_answer(project, model):
    inputs = {"text": {"type": "string"}, "self": {"type": "integer", "default": 1}}
    top = {"model": "openai:gpt-4o-mini", "inputs": inputs}
    path = project.workflow(flow("q -> a -> out", top, out=node("output", text="{{ value }} x{{ inputs.self }}")))
    workflow = runner.load_workflow(path)
    record = workflow.run("Hi", self=2)
    assert isinstance(record, runner.RunRecord) and record.answer == "A reply. x2"
    assert record.as_json() == project.cli("runs show --json", record.id)
    assert workflow.ask("Hi") == "A reply. x1"


def test_a_run_with_no_answer_is_a_record_to_run_and_an_error_to_ask(project):
    workflow = runner.load_workflow(
        project.workflow(flow("q -> out", out=node("output", text="{{ value['no' ~ 'pe'] }}")))
    )
    assert (workflow.run().status, workflow.run().error.node) == ("failed", "out")
    with pytest.raises(runner.CronographError, match=r"failed.*nope"):
        workflow.ask()


@pytest.mark.parametrize("given", [{}, {"n": 1, "m": 2}, {"n": float("nan")}, {"n": datetime.date(2027, 1, 1)}])
def test_bad_inputs_start_no_run(project, given):
    workflow = runner.load_workflow(project.workflow(flow("q -> out", {"inputs": {"n": {}}})))
    with pytest.raises(runner.CronographError, match="input"):
        workflow.run(**given)
    assert project.runs() == []


def test_each_run_reads_the_files_as_they_are(project):
    workflow = runner.load_workflow(project.workflow(flow("q -> out", out=node("output", text="Old"))))
    project.edit("workflows/w.yaml", "Old", "New")
    assert workflow.ask() == "New"


def test_the_graph_is_drawn_as_it_is_wired(project):
    edges = "q -> a -> g, g.revise -> a.feedback, g.pass -> out"
    folder = project.write("workflows/w/workflow.yaml", flow(edges, g=node("grader", criteria="Good."))).parent
    graph = runner.load_workflow(str(folder)).graph
    assert isinstance(graph, CompiledStateGraph)
    assert {(edge.source, edge.target, edge.data) for edge in graph.get_graph().edges} == {
        ("__start__", "q", None),
        ("q", "a", None),
        ("a", "g", None),
        ("g", "a", "revise"),
        ("g", "out", "pass"),
        ("out", "__end__", None),
    }


def test_a_file_that_lint_rejects_or_that_is_no_workflow_is_not_loaded(project):
    with pytest.raises(runner.CronographError, match="dead-end"):
        runner.load_workflow(project.workflow(flow("q -> a, q -> out")))
    with pytest.raises(runner.CronographError, match="is not a workflow"):
        runner.load_workflow(project.root / "workflows/missing.yaml")
