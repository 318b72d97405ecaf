"""Turns a finished turn into facts. No lock is held while the model works, so it is asked again if it lost a race."""

import functools
from collections.abc import Callable
from dataclasses import replace

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.core.times import now
from runner.engine.context import Scope, Visit
from runner.engine.retries import with_retries
from runner.ledger.facts import FactStore
from runner.ledger.memory_reader import MemoryReader, Row
from runner.nodes.memory.extraction import statements_in
from runner.nodes.memory.run import search_for
from runner.nodes.memory.spec import READINGS, Memory
from runner.records.steps import Step

_KNOWN_FACTS = 40
_LATER = "The turn is stored, and a later run tries again."


def learn(scope: Scope, step: Step, reader: MemoryReader) -> None:
    """The step's own turn, and then any that other runs left. Adds its warnings to the step."""
    name = step.node.removeprefix(scope.path)
    node, store = scope.workflow.nodes[name], FactStore(reader.database, reader.place)
    assert isinstance(node, Memory)
    visit = functools.partial(Visit, scope=scope, name=name, position=tuple(step.position), arrivals=[], previous=None)
    visit = functools.partial(visit, warnings=step.warnings, fallbacks=step.fallbacks)
    own = store.own_turn(reader.run_id, step.key)
    for number in range(READINGS):
        if not (turn := own or store.left_turn()):
            return
        new_visit = functools.partial(visit, key=f"{step.key}+facts{number}")
        try:
            if with_retries(node, scope, functools.partial(_read, node, new_visit, reader, store, turn)):
                own = None
        except RunError as error:
            # The model has just read this run's turn, so one that it fails on for a second run is at fault itself.
            hopeless = not own and error.kind == "model" and not error.transient
            store.set_due(turn, None if hopeless else now())
            which = "this turn" if own else f"the earlier entry {turn.id}"
            step.warnings.append(f"The facts of {which} were not stored. {error} {'' if hopeless else _LATER}".strip())
            return
    if own:
        store.set_due(own, now())
        step.warnings.append(f"The facts of this turn were not stored. Other runs kept changing the memory. {_LATER}")


def _read(
    node: Memory, new_visit: Callable[..., Visit], reader: MemoryReader, store: FactStore, turn: Row, deadline: Deadline
) -> bool:
    visit, version = new_visit(deadline=deadline), store.version()
    known = search_for(visit, replace(reader, of_facts=True)).facts(turn.text, _KNOWN_FACTS)
    return store.add(turn, statements_in(node, visit, turn, sorted(known, key=lambda row: row.id)), version)
