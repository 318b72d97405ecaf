import contextlib
import json
from collections.abc import Iterator

from runner.content.values import Value, shorten
from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.kinds.tool import Operation
from runner.language.repo import Repo
from runner.language.validation import check_value
from runner.language.workflow import Workflow
from runner.tools.operations import parameters
from runner.tools.workflows.spec import Workflows

_DESCRIPTION = "List this repo's workflows, with what each does and the inputs that it takes."


@contextlib.contextmanager
def offer(name: str, tool: Workflows, visit: Visit) -> Iterator[list[Operation]]:
    repo = visit.run.repo

    def call(_: dict[str, Value], deadline: Deadline) -> str:
        return deadline.call(lambda: "\n".join(_entry(repo, workflow) for workflow in sorted(repo.workflow_paths)))

    yield [Operation(name, tool.description or _DESCRIPTION, parameters(), call)]


def _entry(repo: Repo, name: str) -> str:
    """Only the run's own workflows have passed lint, so the two fields are checked here."""
    document = repo.document(repo.workflow_path(name))
    fields = {key: Workflow.fields()[key] for key in ("description", "inputs")}
    shape = {"type": "object", "properties": {key: field.type.schema for key, field in fields.items()}}
    if document.faults or check_value(shape, document.data, name):
        return f"- {name}: (its file has errors)"
    description, inputs = (document.data.get(key, field.default) for key, field in fields.items())
    lines = [f"- {name}: {shorten(description, 500) or '(no description)'}"]
    for key, schema in inputs.items():
        required = "" if "default" in schema else "required "
        lines.append(f"  - input {key}: {required}{shorten(json.dumps(schema, ensure_ascii=False), 300)}")
    return "\n".join(lines)
