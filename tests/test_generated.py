import json

import pytest
from jsonschema import Draft202012Validator

from runner.kinds.registry import Registry
from runner.language.schemas import FILES, schema_text
from scripts.generate import ROOT, generated


def test_committed_files_are_current():
    stale = [str(path.relative_to(ROOT)) for path, text in generated().items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make generated`"


@pytest.mark.long
@pytest.mark.parametrize("name", FILES)
def test_schema_is_valid_and_refuses_unknown_keys(name):
    schema = json.loads(schema_text(name, Registry()))
    Draft202012Validator.check_schema(schema)
    faults = Draft202012Validator(schema).iter_errors({"no-such-key": 1})
    assert "additionalProperties" in {fault.validator for fault in faults}
