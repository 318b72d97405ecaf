"""An approver's edit, read as the candidate's type and checked against the schema that the candidate had to fit."""

from runner.content.json_text import read_json
from runner.content.values import Value, as_text
from runner.core.errors import Refused
from runner.language.validation import check_value
from runner.runs.authorship import Written

_PROBLEMS_SHOWN = 3


def read_edit(edit: str, candidate: Value, written: Written | None) -> Value:
    """Raises Refused."""
    if not edit.strip():
        raise Refused("The edit is empty.", "To stop the run, reject it or cancel it.")
    try:
        value = edit.strip() if isinstance(written.value if written else candidate, str) else read_json(edit)
    except ValueError as error:
        hint = "Write it as JSON, in the shape of the candidate."
        raise Refused(f"The candidate is structured data, and the edit is not JSON: {error}.", hint) from None
    if written and (problems := check_value(written.schema, value, "It")[:_PROBLEMS_SHOWN]):
        faults = " ".join(f"{problem.message} {problem.hint}".strip() for problem in problems)
        hint = "Correct the edit and approve again. The run still waits."
        raise Refused(f"The edit does not fit the `output_schema` of {written.node!r}. {faults}", hint)
    return as_text(value) if isinstance(candidate, str) else value  # a mount's text input had made text of it
