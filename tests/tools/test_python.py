import pytest

pytestmark = pytest.mark.long
TOOL = {"type": "python", "call": "tools.py:f"}
TYPED = '''
    from __future__ import annotations
    import datetime
    from typing import TYPE_CHECKING, Annotated, Literal
    from pydantic import BaseModel, Field
    if TYPE_CHECKING:
        from somewhere import Report

    class Place(BaseModel):
        city: str

    async def f(
        day: datetime.date,
        place: Place,
        _id,
        unit: Annotated[Literal["C", "F"], Field(description="The scale.")] = "C",
        *,
        schema: int = Field(3, ge=1),
    ) -> Report:
        """The weather.

        In one city.
        """
        return [day.year, place.city, _id, unit, schema]
'''


def test_the_model_sees_the_docstring_and_annotations(project, agent, model):
    project.write("workflows/w/tools.py", TYPED)
    city = {"city": {"title": "City", "type": "string"}}
    assert agent.given(TOOL).offered(model) == {
        "t": {
            "description": "The weather.\n\nIn one city.",
            "parameters": {
                "type": "object",
                "properties": {
                    "day": {"type": "string", "format": "date"},
                    "place": {"$ref": "#/$defs/Place"},
                    "_id": {},
                    "unit": {"type": "string", "enum": ["C", "F"], "default": "C", "description": "The scale."},
                    "schema": {"type": "integer", "minimum": 1, "default": 3},
                },
                "required": ["day", "place", "_id"],
                "additionalProperties": False,
                "$defs": {"Place": {"title": "Place", "type": "object", "properties": city, "required": ["city"]}},
            },
        }
    }


def test_the_file_s_description_wins(project, agent, model):
    project.write("workflows/w/tools.py", "def f(): 'Ours.'")
    assert agent.given(TOOL | {"description": "Theirs."}).offered(model)["t"]["description"] == "Theirs."


def test_arguments_become_what_the_annotations_say(project, agent):
    project.write("workflows/w/tools.py", TYPED)
    given = {"day": "2027-01-04", "place": {"city": "Tromsø"}, "_id": None}
    good, bad = agent.given(TOOL).results(("t", given), ("t", given | {"day": "Monday"}))
    assert good == '[2027, "Tromsø", null, "C", 3]'
    assert bad.startswith(
        "Error: workflows/w/tools.py:f cannot take these arguments. day: Input should be a valid date"
    )


def test_other_arguments_reach_a_function_that_takes_any(project, agent):
    project.write("workflows/w/tools.py", "def f(a=1, b=2, /, *rest, **more): return [a, b, more]")
    assert agent.given(TOOL).results(("t", {"b": 5, "c": 6})) == ['[1, 5, {"c": 6}]']


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("raise LookupError('no such customer')", "workflows/w/tools.py, line 1: LookupError: no such customer"),
        ("return float('inf')", "workflows/w/tools.py:f returned what JSON cannot hold: result is inf."),
        ("import os; os._exit(1)", "tools.py:f gave no result: its process exited with code 1."),
        ("import time; time.sleep(600)", "The tool timed out after 3s."),
    ],
)
def test_a_failure_goes_to_the_model(project, agent, body, result):
    project.write("workflows/w/tools.py", f"def f(): {body}")
    assert agent.given(TOOL | {"timeout": "3s"}).results(("t", {})) == [f"Error: {result}"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import nope\ndef f(): pass", "workflows/w/tools.py, line 1: ModuleNotFoundError: No module named 'nope'"),
        ("import io\ndef f(a: io.StringIO): pass", "has an annotation that a model cannot give as JSON"),
        ("def f(a: 'Nowhere'): pass", "has an annotation that a model cannot give as JSON"),
    ],
)
def test_a_function_that_cannot_be_offered_costs_nothing(project, agent, source, message):
    project.write("workflows/w/tools.py", source)
    kind, said = agent.given(TOOL).error()
    assert kind == "python" and said.startswith("The tool 't' cannot start. ") and message in said
