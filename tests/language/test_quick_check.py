"""The quick check gives the verdict that jsonschema alone gives."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, SchemaError

from runner.kinds.registry import Registry
from runner.language.quick_check import surely_fits
from runner.language.repo import Repo
from runner.language.tests import Tests as WorkflowTests
from runner.language.validation import check_declared, schema_of
from runner.language.workflow import Workflow
from tests.lint.test_mutations import restructured

REPO = Repo(Path(__file__).parents[2])


def plain_validator(kind):
    checker = type(Draft202012Validator.FORMAT_CHECKER)(formats=())
    checker.checks("json-schema", SchemaError)(
        lambda value: not isinstance(value, dict) or Draft202012Validator.check_schema(value) is None
    )
    return Draft202012Validator(schema_of(kind, Registry()), format_checker=checker)


def test_on_mutations_of_the_gallery():
    files = [(Workflow, paths[0]) for paths in REPO.workflow_paths.values()]
    files += [(WorkflowTests, path) for name in REPO.workflow_paths for path in REPO.case_files(name, "tests")]
    plain, verdicts = {kind: plain_validator(kind) for kind in (Workflow, WorkflowTests)}, set()
    for seed in range(200):
        rng = random.Random(seed)
        kind, path = rng.choice(files)
        data = json.loads(restructured(rng, path))
        verdicts.add(fits := plain[kind].is_valid(data))
        assert (not check_declared(kind, data, Registry())) == fits, data
    assert verdicts == {True, False}


SCALARS = st.sampled_from([None, True, False, 0, 1, 2, 1.0, 2.5, "", "a", "ab", "x-a"])
KEYS = st.sampled_from(["a", "b", "x-a"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=5)
TYPES = st.sampled_from(["object", "array", "string", "integer", "number", "boolean", "null"])


def schemas_over(inner):
    keywords = {
        "type": TYPES | st.lists(TYPES, min_size=1, max_size=2, unique=True),
        "enum": st.lists(VALUES, max_size=3),
        "const": VALUES,
        "required": st.lists(KEYS, unique=True),
        "pattern": st.sampled_from(["^a", "b"]),
        "uniqueItems": st.booleans(),
        "patternProperties": st.fixed_dictionaries({"^x-": inner}),
        **dict.fromkeys(["not", "if", "then", "else", "items", "additionalProperties", "propertyNames"], inner),
        **dict.fromkeys(["anyOf", "allOf", "prefixItems"], st.lists(inner, min_size=1, max_size=2)),
        **dict.fromkeys(["properties", "dependentSchemas"], st.dictionaries(KEYS, inner)),
        **dict.fromkeys(["minimum", "maximum", "minItems", "maxLength", "minProperties"], st.integers(0, 2)),
    }
    return st.lists(st.one_of(st.tuples(st.just(name), rule) for name, rule in keywords.items()), max_size=3).map(dict)


@pytest.mark.long
@settings(max_examples=300, derandomize=True, deadline=None)
@given(schemas_over(st.recursive(st.booleans(), schemas_over, max_leaves=4)), st.lists(VALUES, min_size=5, max_size=5))
def test_a_quick_yes_is_never_wrong_for_a_schema_or_its_negation(schema, values):
    for value in values:
        fits = Draft202012Validator(schema).is_valid(value)
        assert not surely_fits({"not": schema} if fits else schema, value)


def test_a_clean_repo_is_linted_without_jsonschema():
    program = "from runner.cli import main\ntry: main()\nfinally: import sys; assert 'jsonschema' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", program, "lint"], cwd=REPO.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
