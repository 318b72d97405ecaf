from runner.content.relevance import most_relevant
from runner.content.values import as_text
from runner.core.times import iso
from runner.engine.context import Visit
from runner.engine.memory_writes import store_entry
from runner.nodes.memory.spec import Memory
from runner.records.steps import Outcome, Recalled, Remembrance


def run(node: Memory, visit: Visit) -> Outcome:
    text = as_text(visit.value)
    entry = Remembrance(
        workflow=visit.scope.workflow.name,
        segment=node.segment,
        scope=visit.render(node.scope),
        history=False,
        retention=node.retention,
        text=text,
    )
    held = visit.run.services.memory.recall(entry, visit.key)[::-1]
    places = most_relevant(text, list(map(_words, held))) if node.recall == "relevant" else range(len(held))
    recalled = [held[place] for place in sorted(places[: node.limit], reverse=True)]
    lines = [f"- [{iso(one.at)}] " + _words(one).replace("\n", "\n  ") for one in recalled]
    value = "\n".join(["From earlier runs, oldest first:", *lines, "", "Now:", text]) if lines else visit.value
    if node.record == "turn":
        return Outcome(value=value, remember=entry)
    if not text.strip():
        return Outcome(value=value)
    if visit.run.withholder.clean(entry, visit.guards) != entry:  # a guard further on may or may not block this
        return Outcome(value=value, remember=Remembrance(**entry, reply=None))
    written, warning = store_entry(visit.run, visit.key, entry)
    if warning:
        visit.warn(warning)
    return Outcome(value=value, memory=written)


def _words(entry: Recalled) -> str:
    return entry.text if entry.reply is None else f"{entry.text}\nAnswer: {entry.reply}"
