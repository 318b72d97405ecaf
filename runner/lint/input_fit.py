"""Whether what a mount gives can fit the schema of its workflow's input."""

from runner.core.errors import suggest
from runner.kinds.data_types import DataType
from runner.lint.type_words import describe


def misfit(given: DataType, wanted: DataType, name: str) -> tuple[str, str] | None:
    """Why no value of the one type is of the other, with a hint."""
    if not (shared := given.kinds & wanted.kinds):
        fitting = [key for key, inner in given.fields.items() if inner.kinds <= wanted.kinds]
        hint = f"Did you mean its field {fitting[0]!r}?" if fitting else "Change what is given, or the input's schema."
        return f"{name} must be {describe(wanted)}, and is given {describe(given)}", hint
    if given.values and wanted.values and not any(value in wanted.values for value in given.values):
        hint = suggest(str(given.values[0]), map(str, wanted.values), "values")
        return f"{name} is given {' or '.join(map(repr, given.values))}, which it does not allow", hint
    if shared != {"object"}:
        return None
    for key in sorted(wanted.required - given.fields.keys()) if given.closed else ():
        return f"{name} needs a field {key!r}, which it is not given", suggest(key, given.fields, "fields")
    for key in sorted(given.required - wanted.fields.keys()) if wanted.closed else ():
        return f"{name} is given a field {key!r}, which it does not allow", suggest(key, wanted.fields, "fields")
    for key in sorted((given.required | wanted.required) & given.fields.keys() & wanted.fields.keys()):
        if fault := misfit(given.fields[key], wanted.fields[key], f"the field {key!r} of {name}"):
            return fault
    return None


def element_misfit(given: DataType, wanted: DataType, name: str) -> tuple[str, str] | None:
    """Likewise for lists, of which the empty one would still fit."""
    is_list = given.kinds & wanted.kinds == {"array"}
    return misfit(given.each, wanted.each, f"each element of {name}") if is_list else None
