"""The published JSON Schemas. `make generated` writes them to `schemas/`."""

import json

from runner.kinds.fields import summary_of
from runner.kinds.registry import Registry
from runner.language.evals import Eval
from runner.language.file import File
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.tests import Tests
from runner.language.validation import schema_of
from runner.language.workflow import Workflow

FILES: dict[str, type[File]] = {
    "workflow": Workflow,
    "schedule": Schedule,
    "settings": Settings,
    "tests": Tests,
    "eval": Eval,
}


def schema_text(name: str, registry: Registry) -> str:
    header = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Cronograph {name}",
        "description": summary_of(FILES[name]),
    }
    schema = FILES[name].for_editors(schema_of(FILES[name], registry))
    return json.dumps(header | schema, indent=2, ensure_ascii=False) + "\n"
