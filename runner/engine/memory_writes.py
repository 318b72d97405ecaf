"""Memory writes. Each is awaited, and its outcome is on the record."""

from runner.core.errors import RunError
from runner.engine.context import Run
from runner.records.steps import Remembrance
from runner.security.personal_data import as_redacted, lacks_text


def store_entry(run: Run, key: str, entry: Remembrance) -> tuple[dict[str, str], str | None]:
    """The outcome as the record shows it, and a warning if it failed."""
    where = {"segment": entry["segment"], "scope": entry["scope"]}
    if lacks_text(entry["scope"]):  # it would be one scope for everyone
        return where | {"status": "failed"}, "The memory was not stored. Its scope holds text that a guard blocks."
    reply = entry.get("reply")
    try:
        run.services.memory.store(
            {**entry, "text": as_redacted(entry["text"]), "reply": reply and as_redacted(reply)}, key
        )
    except RunError as error:
        return where | {"status": "failed"}, f"The memory was not stored. {error}"
    return where | {"status": "stored"}, None


def store_deferred(run: Run, answer: str) -> None:
    """Store what waited for the run to finish. Of a node that was revised, only the last lap counts."""
    waiting = sorted((step for step in run.steps.values() if step.remember), key=lambda step: step.position)
    for step in {(step.node, *step.position[1::2]): step for step in waiting}.values():
        assert step.remember
        entry = step.remember.copy()
        entry.setdefault("reply", answer)
        stored = run.withholder.without_blocked
        entry.update({"scope": stored(entry["scope"]), "text": stored(entry["text"]), "reply": stored(entry["reply"])})
        written, warning = store_entry(run, step.key, entry)
        if warning or not entry["history"]:
            step.memory, step.warnings = written, [*step.warnings, *filter(None, [warning])]
            run.save(step)
