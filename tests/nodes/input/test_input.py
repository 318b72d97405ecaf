import pytest

TYPED = {"topic": {"type": "string"}, "count": {"type": "integer", "default": 5}}


def echo(project, inputs=None, **fields):
    nodes = {"q": {"type": "input", **fields}, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["q -> out"]} | ({"inputs": inputs} if inputs else {}))


@pytest.mark.parametrize(("text", "value"), [(None, ""), ("{{ 7 * 7 }} ${HOME}", "{{ 7 * 7 }} ${HOME}")])
def test_the_text_input_is_the_value_as_it_was_given(project, text, value):
    echo(project)
    assert project.run(text)["outputs"] == {"q": value, "out": value}


def test_other_inputs_are_one_object_with_their_defaults(project):
    echo(project, TYPED)
    record = project.run(None, "--input", "topic=007")
    assert record["outputs"]["q"] == record["inputs"] == {"topic": "007", "count": 5}


@pytest.mark.parametrize(
    ("text", "value"), [("{{ inputs.count }}", 2), ("{{ inputs.count }} {{ inputs.topic }}", "2 a=b")]
)
def test_a_template_makes_the_value(project, text, value):
    echo(project, TYPED, text=text)
    assert project.run(None, "--input", "topic=a=b", "--input", "count=2")["outputs"]["q"] == value


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "needs the input 'topic'"),
        ("--input topic=a --input count=many", 'It is "many", but must be a whole number'),
        ("--input topik=a", "Did you mean 'topic'?"),
        ("--input topic", "Write --input NAME=VALUE"),
        ("--input topic=a --input topic=b", "given twice"),
        ("Hello --input topic=a", "has no input 'text'"),
    ],
)
def test_a_wrong_input_is_refused_before_any_run(project, arguments, words):
    echo(project, TYPED)
    project.cli(f"run w {arguments}", code=2)
    assert words in project.said()
    assert project.runs() == []
