"""A model, or one of its fallbacks, cannot reason at the level that its node or its alias asks for."""

from runner.core.errors import Refused
from runner.kinds.node import ModelNode
from runner.language.tuning import tuning_of
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Workflow
_HINT = "Each run would warn of this. Change `reasoning`, the field that is named, or the model."


def check(file: Workflow, context: Context) -> Problems:
    if not (settings := context.settings):
        return
    of_aliases = any(alias.reasoning for alias in settings.models.values())
    for name, node in file.nodes.items():
        if not isinstance(node, ModelNode) or not (node.reasoning or of_aliases) or not node.max_calls():
            continue
        try:
            ladder = settings.ladder(node.model or file.model)
        except Refused:  # `unknown-model` reports it
            continue
        for model in ladder:
            for note in tuning_of(model, node.reasoning, node.temperature, node.max_tokens).notes:
                yield Problem(("nodes", name, "reasoning") if node.reasoning else ("nodes", name), note, _HINT)
