"""One file per rule. The file's name is the rule's id, and its docstring says when the rule is broken.

In each file only the first broken rule of FORM and WIRING reports, so that one mistake gives one finding.
Each of them may rely on those before it. If none is broken, all the others run.
"""

from types import ModuleType

from runner.lint.rules import (
    budget,
    cron,
    cycle,
    day_fields,
    dead_end,
    dst,
    duplicate_edge,
    duplicate_key,
    fan_out,
    inputs,
    limit,
    loop_shape,
    missing_file,
    mount_cycle,
    no_output,
    no_start,
    path_escape,
    pattern,
    port_capacity,
    port_type,
    schema,
    secret,
    syntax,
    template,
    timezone,
    unknown_model,
    unknown_node,
    unknown_port,
    unknown_tool,
    unknown_workflow,
    unreachable,
    unused,
)

FORM: tuple[ModuleType, ...] = (syntax, duplicate_key, limit, schema)
"""`check(kind, document)`: before the file can be built."""
WIRING: tuple[ModuleType, ...] = (
    unknown_node,
    unknown_port,
    port_type,
    duplicate_edge,
    port_capacity,
    no_start,
    no_output,
    unreachable,
    dead_end,
    cycle,
    loop_shape,
    fan_out,
)
"""`check(workflow, context)`."""
CONTENT: tuple[ModuleType, ...] = (
    missing_file,
    path_escape,
    unknown_workflow,
    mount_cycle,
    unknown_model,
    unknown_tool,
    template,
    pattern,
    inputs,
    cron,
    timezone,
    secret,
    budget,
)
"""`check(file, context)`, for any kind of file."""
WARNINGS: tuple[ModuleType, ...] = (dst, day_fields, unused)


def rule_id(rule: ModuleType) -> str:
    return rule.__name__.rpartition(".")[2].replace("_", "-")


SUMMARIES = {rule_id(rule): rule.__doc__ or "" for rule in (*FORM, *WIRING, *CONTENT, *WARNINGS)}
