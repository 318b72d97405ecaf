"""An old run beside its replay. Printing it is another job."""

from dataclasses import dataclass
from typing import Any

from runner.content.values import as_text, dollars
from runner.records.run import RunRecord


@dataclass(frozen=True)
class Comparison:
    old: RunRecord
    new: RunRecord
    notes: list[str]
    """Where the replay could not be given just what the old run had."""

    @property
    def changed(self) -> bool:
        return shown(self.old) != shown(self.new)

    @property
    def verdict(self) -> str:
        if self.old.answer is None and self.new.answer is None and not self.changed:
            return "Both end the same way."
        return "The result differs." if self.changed else "The answer is the same."

    def facts(self) -> list[tuple[str, str, str]]:
        """Each as its name, the old value and the new."""
        old, new = _facts(self.old), _facts(self.new)
        return [(name, old[name], new[name]) for name in old]

    def as_json(self) -> dict[str, Any]:
        return {"changed": self.changed, "notes": self.notes, "old": self.old.as_json(), "new": self.new.as_json()}


def shown(record: RunRecord) -> str:
    """The answer, or else what came of the run."""
    if record.answer is not None:
        return record.answer
    if record.waiting:
        return as_text(record.waiting[0].candidate)
    if error := record.error:
        return f"(It failed{f' at {error.node}' if error.node else ''}: {error.message})"
    return "(Nothing new.)" if record.status == "empty" else f"(No answer: it was {record.status}.)"


def lines_of(record: RunRecord) -> list[str]:
    """What it shows, with its warnings under it."""
    warnings = [f"Warning{f' at {one.node}' if one.node else ''}: {one.message}" for one in record.warnings]
    return "\n".join([shown(record).strip("\n"), *([""] if warnings else []), *warnings]).expandtabs(4).splitlines()


def _facts(record: RunRecord) -> dict[str, str]:
    return {
        "Run": record.id,
        "Commit": (record.commit or "none")[:7] + (" with changes" if record.commit and record.dirty else ""),
        "Status": f"reached the approval {record.waiting[0].node}" if record.waiting else record.status,
        "Models": ", ".join(sorted({call.model for call in record.calls})) or "none",
        "Calls": f"{len(record.calls):,}",
        "Tokens": f"{record.input_tokens:,} in, {record.output_tokens:,} out",
        "Cost": dollars(record.cost_usd),
    }
