import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.kinds.registry import Registry
from runner.language.schedule import Schedule
from runner.language.validation import check_declared, check_value
from runner.language.workflow import Workflow


def said(problems):
    return [f"{problem.message} {problem.hint}".strip() for problem in problems]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"workflow": "w"}, "The file needs 'cron' or 'every' or 'on'."),
        ({"x-workflow": "w", "every": "1h"}, "The file needs 'workflow'."),
        ({"workflow": "w", "corn": "@daily"}, "The file has no key 'corn'. Did you mean 'cron'?"),
        ({"workflow": "w", "every": "1h", "enabled": "no"}, '`enabled` is "no", but must be true or false.'),
        (
            {"workflow": "w", "every": "1h", "budget": {"run": "0.05"}},
            '`budget.run` is "0.05", but must be a number. Remove the quotes.',
        ),
        ({"workflow": "w", "every": "1h", "budget": {"day": -1}}, "`budget.day` is -1, but must be at least 0."),
        ([], "The file is [], but must be a mapping."),
    ],
)
def test_one_mistake_is_one_plain_sentence(data, expected):
    assert said(check_declared(Schedule, data, Registry())) == [expected]


def test_a_users_schema_cannot_refer_outside_itself():
    workflow = {"nodes": {"q": {"type": "input"}}, "edges": ["q -> q"], "inputs": {"a": {"$ref": "other.json"}}}
    assert said(check_declared(Workflow, workflow, Registry())) == [
        "`inputs.a` may only refer to parts of itself, with a $ref that starts with #."
    ]
    for reference in ("#/absent", "#"):
        assert said(check_value({"$ref": reference}, 1, "It")) == [
            "It cannot be checked: a $ref in its schema leads nowhere."
        ]


def test_a_pattern_is_called_one():
    assert said(check_value({"pattern": "^a"}, "b", "It")) == ['It is "b", but must be text that matches ^a.']


KEYS = st.sampled_from(["name", "names", "x-name", "propertyNames"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 2.5, "", "name"]),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=4,
)
RULES = st.sampled_from(
    [
        True,
        False,
        *({"type": kind} for kind in ("string", "object", ["integer", "null"])),
        *({"required": keys} for keys in ([], ["name"], ["name", "names"])),
        {"required": ["name"], "additionalProperties": False, "patternProperties": {"^x-": True}},
        *({"enum": [1, "names"]}, {"pattern": "^x"}, {"minimum": 1}, {"minItems": 1}, {"const": 1}),
    ]
)
SCHEMAS = st.recursive(
    RULES,
    lambda inner: (
        st.dictionaries(st.sampled_from(["items", "not", "propertyNames", "additionalProperties"]), inner)
        | st.fixed_dictionaries({"anyOf": st.lists(inner, min_size=1)})
        | st.fixed_dictionaries({"properties": st.dictionaries(KEYS, inner)})
    ),
    max_leaves=3,
)


@pytest.mark.long
@settings(max_examples=300)
@given(SCHEMAS, VALUES)
def test_putting_errors_into_words_never_loses_one(schema, value):
    assert bool(check_value(schema, value, "It")) != jsonschema.Draft202012Validator(schema).is_valid(value)
