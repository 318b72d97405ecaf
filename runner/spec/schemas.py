"""The published JSON Schemas. `make generated` writes them to `schemas/`."""

import json

from runner.spec.evals import Eval
from runner.spec.file import File
from runner.spec.schedule import Schedule
from runner.spec.settings import Settings
from runner.spec.tests import Tests
from runner.spec.workflow import Workflow

FILES: dict[str, type[File]] = {
    "workflow": Workflow,
    "schedule": Schedule,
    "settings": Settings,
    "tests": Tests,
    "eval": Eval,
}


def schema_text(name: str) -> str:
    header = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Cronograph {name}",
        "description": FILES[name].__doc__,
    }
    return json.dumps(header | FILES[name].schema(), indent=2, ensure_ascii=False) + "\n"
