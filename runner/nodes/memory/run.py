from dataclasses import replace
from typing import TYPE_CHECKING

from runner.content import recall_blocks as blocks
from runner.content.relevance import most_relevant
from runner.content.values import Value, as_text
from runner.core.times import iso
from runner.engine.context import Visit
from runner.engine.local_models import local_model
from runner.engine.memory_writes import store_entry
from runner.engine.outside_text import is_reached, may_reach_the_answer, value_quotes
from runner.ledger.memory_reader import MemoryReader
from runner.models.prompts import as_data
from runner.nodes.memory.spec import Memory
from runner.records.steps import Outcome, Remembrance

if TYPE_CHECKING:
    from runner.nodes.memory.search import Search

_SIMILAR_ENTRIES, _FACTS = 10, 20


def run(node: Memory, visit: Visit) -> Outcome:
    text = as_text(visit.value)
    entry = Remembrance(
        workflow=visit.scope.workflow.name,
        segment=node.segment,
        scope=visit.render(node.scope),
        history=False,
        retention=node.retention,
        text=text,
        outside=is_reached(visit) if node.record == "input" else may_reach_the_answer(visit),
    )
    lines = (_searched if node.recall in ("similar", "facts") else _listed)(node, visit, entry)
    recalled = Outcome(value=with_recalled(node, visit.value, lines), kept=lines or None)
    if node.record == "facts":  # what another memory recalled is not news
        return replace(recalled, remember={**entry, "text": blocks.without_blocks(text), "facts": True})
    if node.record == "turn":
        return replace(recalled, remember=entry)
    if not text.strip():
        return recalled
    if visit.run.withholder.clean(entry, visit.guards) != entry:  # a guard further on may or may not block this
        return replace(recalled, remember=Remembrance(**entry, reply=None))
    written, warning = store_entry(visit.run, visit.key, entry)
    if warning:
        visit.warn(warning)
    return replace(recalled, memory=written)


def with_recalled(node: Memory, value: Value, lines: str) -> Value:
    heading = blocks.FACTS if node.recall == "facts" else blocks.ENTRIES
    return blocks.above(as_text(value), heading, lines) if lines else value


def _listed(node: Memory, visit: Visit, entry: Remembrance) -> str:
    held = visit.run.services.memory.recall(entry, visit.key)[::-1]
    texts = [blocks.words_of(one.text, one.reply) for one in held]
    places = most_relevant(entry["text"], texts) if node.recall == "relevant" else range(len(held))
    return blocks.listed((iso(held[place].at), texts[place]) for place in sorted(places[: node.limit], reverse=True))


def _searched(node: Memory, visit: Visit, entry: Remembrance) -> str:
    if not (reader := visit.run.services.memory.reader(entry, visit.key)):
        return ""
    query = blocks.without_blocks(entry["text"])
    if node.recall == "facts":
        rows = search_for(visit, replace(reader, of_facts=True)).facts(query, node.limit or _FACTS)
        rows.sort(key=lambda row: (row.valid_from, row.id))
        lines = blocks.listed((iso(row.valid_from), row.text) for row in rows)
    else:
        rows = search_for(visit, reader).entries(query, node.limit or _SIMILAR_ENTRIES, node.retention)
        rows.sort(key=lambda row: row.id)
        lines = blocks.listed((iso(row.at), blocks.words_of(row.text, row.reply)) for row in rows)
    # A value that quotes is marked as a whole where it enters a prompt.
    is_data = any(row.outside for row in rows) and not value_quotes(visit)
    return f"{blocks.OUTSIDE}\n{as_data(lines)}" if is_data else lines


def search_for(visit: Visit, reader: MemoryReader) -> "Search":
    from runner.nodes.memory.search import Search  # loads numpy

    otherwise = "This run searched the memory by its words alone."
    return Search(reader, lambda: local_model(visit, "embedder", otherwise), visit.deadline, visit.warn)
