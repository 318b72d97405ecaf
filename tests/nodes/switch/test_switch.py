import pytest

from tests.support.flows import ending, flow, node

EDGES = "q -> s, s.big -> out1, s.some -> out2, s.else -> out3"
INPUTS = {"inputs": {"n": {"type": "integer"}, "bar": {"type": "integer", "default": 10}}}


@pytest.mark.parametrize(("n", "port"), [(10, "big"), (9, "some"), (0, "else")])
def test_the_first_true_case_picks_and_the_value_goes_on(project, n, port):
    project.workflow(flow(EDGES, INPUTS, s=node("switch", cases={"big": "value.n >= inputs.bar", "some": "value.n"})))
    record = project.run(None, "--input", f"n={n}")
    assert (record["decisions"], record["calls"]) == ({"s": [port]}, [])
    assert record["outputs"][record["output"]] == {"n": n, "bar": 10}


@pytest.mark.parametrize("case", ["value['no' ~ 'key']", "value['no' ~ 'key'] > 1", "value.n > 'a'"])
def test_an_expression_that_cannot_be_told_fails_and_does_not_take_else(project, case):
    project.workflow(flow(EDGES, INPUTS, s=node("switch", cases={"big": case, "some": "true"})))
    assert ending(project.run(None, "--input", "n=1", code=1)) == ("failed", "s", "template")


@pytest.mark.parametrize("given", [["--input", "n=nine"], ["--input", "n=1", "--input", "m=1"], []])
def test_a_wrong_unknown_or_missing_input_is_refused_before_any_run(project, given):
    project.workflow(flow(EDGES, INPUTS, s=node("switch", cases={"big": "inputs.bar", "some": "inputs.n"})))
    project.cli("run w", *given, code=2)
    assert "'m'" in project.said() or "'n'" in project.said()
    assert project.runs() == []
