import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from runner.kinds.registry import Registry
from runner.language.schemas import FILES, schema_text
from scripts.generate import ROOT

STALE = """
from scripts.generate import generated
print([path.name for path, text in generated().items() if path.read_text("utf-8") != text])
"""


def test_committed_files_are_current():
    """In a new process, as `make generated` runs, so that earlier tests have no effect."""
    done = subprocess.run([sys.executable, "-c", STALE], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "[]\n", f"run `make generated`\n{done.stderr}"


@pytest.mark.long
@pytest.mark.parametrize("name", FILES)
def test_schema_is_valid_and_refuses_unknown_keys(name):
    schema = json.loads(schema_text(name, Registry()))
    Draft202012Validator.check_schema(schema)
    faults = Draft202012Validator(schema).iter_errors({"no-such-key": 1})
    assert "additionalProperties" in {fault.validator for fault in faults}
