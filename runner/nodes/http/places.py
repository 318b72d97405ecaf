"""Which request of a run a visit makes.

A step's key will not do, since it numbers a fan-out's tasks, and an attempt that starts afresh may get them in another
order. So a place is that key with each task named by what it is.
"""

import hashlib
import json
import threading
from collections import Counter
from collections.abc import Sequence

from runner.content.items import is_item, item_handle
from runner.content.values import Value
from runner.engine.context import Scope, Visit

_ITEM, _OTHER = "i", "v"
_lock = threading.Lock()


def place_of(visit: Visit, earlier: Sequence[str]) -> str:
    """`earlier` are the places of earlier attempts, oldest first."""
    place, known = "", visit.run.task_names
    scopes = list(visit.scope.outwards())[::-1]
    for scope, inner, part in zip(scopes, [*scopes[1:], None], visit.key.split("/"), strict=True):
        step, _, number = part.partition("#")
        place += step
        if number:
            place += "#"
            with _lock:
                if place not in known:
                    before = [one.removeprefix(place).partition("/")[0] for one in earlier if one.startswith(place)]
                    known[place] = _names(_tasks(scope, step.partition("@")[0], inner), before)
            place += known[place][int(number)]
        place += "/"
    return place


def _tasks(scope: Scope, worker: str, inner: Scope | None) -> dict[int, Value]:
    if inner and inner.workflow.is_body:
        return dict(enumerate(inner.all_tasks))
    tasks = scope.latest[str(scope.workflow.graph.dispatcher(worker))].tasks
    return {number: task for number, (to, task) in enumerate(tasks) if to == worker}


def _names(tasks: dict[int, Value], before: list[str]) -> dict[int, str]:
    names, seen = {}, Counter[str]()
    for number, task in tasks.items():
        kind, text = (_ITEM, item_handle(task)) if is_item(task) else (_OTHER, json.dumps(task, sort_keys=True))
        name = kind + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
        seen[name] += 1
        names[number] = f"{name}.{seen[name]}"
    # Only an item has an id. Any other new task may be one that is gone, in other words, so it takes that one's name.
    old, current = dict.fromkeys(before), set(names.values())
    gone = [name for name in old if name.startswith(_OTHER) and name not in current]
    new = [number for number, name in names.items() if name.startswith(_OTHER) and name not in old]
    return names | dict(zip(new, gone, strict=False))
