"""The short cuts give the verdict that jsonschema alone gives."""

import json
import random
from pathlib import Path

from jsonschema import Draft202012Validator, SchemaError

from runner.spec.repo import Repo
from runner.spec.tests import Tests as WorkflowTests
from runner.spec.validation import check_declared
from runner.spec.workflow import Workflow
from tests.lint.test_mutations import restructured

REPO = Repo(Path(__file__).parents[2])


def plain_validator(kind):
    checker = type(Draft202012Validator.FORMAT_CHECKER)(formats=())
    checker.checks("json-schema", SchemaError)(
        lambda value: not isinstance(value, dict) or Draft202012Validator.check_schema(value) is None
    )
    return Draft202012Validator(kind.schema(), format_checker=checker)


def test_on_mutations_of_the_gallery():
    files = [(Workflow, paths[0]) for paths in REPO.workflow_paths.values()]
    files += [(WorkflowTests, path) for name in REPO.workflow_paths for path in REPO.companions(name, "tests")]
    plain, verdicts = {kind: plain_validator(kind) for kind in (Workflow, WorkflowTests)}, set()
    for seed in range(200):
        rng = random.Random(seed)
        kind, path = rng.choice(files)
        data = json.loads(restructured(rng, path))
        verdicts.add(fits := plain[kind].is_valid(data))
        assert (not check_declared(kind, data)) == fits, data
    assert verdicts == {True, False}
