import re

from runner.content.items import digest
from runner.engine.context import Visit
from runner.language.templates import render_text
from runner.nodes.guard.spec import Guard
from runner.records.steps import Outcome
from runner.security.personal_data import as_redacted, find, map_texts, matched_texts, withheld


def run(node: Guard, visit: Visit) -> Outcome:
    if found := matched_texts(visit.value, node.blocked_entities()):
        withholder = visit.run.withholder
        withholder.block(found)
        for scope in visit.scope.outwards():
            scope.inputs = {name: withholder.without_blocked(given) for name, given in scope.inputs.items()}
        message = render_text(node.message, visit.variables(withholder.without_blocked(visit.value), node.message))
        return Outcome(port="blocked", value=as_redacted(message), decisions=["blocked"])
    value = map_texts(visit.value, lambda text: apply_rules(node, text))
    return Outcome(port="allowed", value=value, decisions=["allowed"])


def apply_rules(node: Guard, text: str) -> str:
    actions = dict.fromkeys(node.patterns, "redact") | node.rules
    changed = {entity: node.patterns.get(entity) for entity, action in actions.items() if action != "pass"}
    for start, end, entity in reversed(find(text, changed)):
        text = text[:start] + _replacement(text[start:end], entity, actions[entity]) + text[end:]
    return text


def _replacement(text: str, entity: str, action: str) -> str:
    if action == "redact" or text == withheld(entity):
        return f"[REDACTED_{entity.upper()}]"
    if action == "hash":
        return f"[{entity.upper()}_{digest(text)[:12]}]"
    shown = 4 if len(text) > 8 else 0
    return re.sub(r"\w", "*", text[: len(text) - shown]) + text[len(text) - shown :]
