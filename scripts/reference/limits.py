"""The page of limits.

A constant is on it if its docstring starts with `Limit:`. There, `{}` stands for its value and `{NAME}` for that of
another constant in its module. `{:size}` is for bytes, and `{:time}` for seconds or a timedelta.
"""

import importlib
import string
from collections.abc import Iterator, Mapping
from typing import Any

from scripts.reference import amounts
from scripts.reference.docstrings import SOURCE, of_assignments, syntax_of
from scripts.reference.markdown import one_line, page

MARK = "Limit: "
# A module is under the heading that has the longest start of its name.
_HEADINGS = {
    "Files and lint": ("language", "lint", "kinds", "calendars.days_off"),
    "Plans": ("plan", "proof", "render", "records.run", "ledger.memory_export"),
    "Runs": ("engine", "nodes", "runs", "faithfulness"),
    "Models and batches": ("providers", "models", "runs.batches", "language.settings"),
    "Memory": ("nodes.memory", "ledger.memory", "ledger.memory_reader", "inference"),
    "Sources": ("sources", "nodes.fetch", "net", "content", "calendars", "sql"),
    "Tools": ("tools", "kinds.tool", "sql.sqlite"),
    "The daemon and events": ("daemon", "runs.admission", "language.event_inputs", "web.hook_signatures"),
    "Delivery, alerts and feedback": ("targets", "kinds.target", "outbox", "ledger.feedback"),
    "Search, the dashboard and assistants": ("web", "ledger", "mcp_server"),
}
_OPENING = (
    "These limits are fixed, unless the sentence names a field that changes one. The bounds and defaults of fields are "
    "on each file's own page. A megabyte (MB) is a million bytes."
)


def write() -> str:
    headings = {f"{start}.": heading for heading, starts in _HEADINGS.items() for start in starts}
    sentences: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for module, name, text in declared():
        start = max((start for start in headings if f"{module}.".startswith(start)), key=len)
        values = vars(importlib.import_module(f"runner.{module}"))
        sentences[headings[start]].append(f"- {filled_in(text, name, values)}")
    blocks = [block for heading, lines in sentences.items() for block in (f"## {heading}", "\n".join(lines))]
    return page("Limits", "the constants that enforce them", [_OPENING, *blocks])


def declared() -> Iterator[tuple[str, str, str]]:
    """Each limit's module, constant and sentences."""
    for path in sorted(SOURCE.rglob("*.py")):
        if MARK in path.read_text("utf-8"):
            module = ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
            for name, text in of_assignments(syntax_of(path).body).items():
                if text.startswith(MARK):
                    yield module, name, one_line(text.removeprefix(MARK).partition("\n\n")[0])


def filled_in(text: str, constant: str, values: Mapping[str, Any]) -> str:
    forms: dict[str | None, Any] = {"": "{:,}".format, "size": amounts.size, "time": amounts.seconds}
    return "".join(
        words + ("" if name is None else forms[form](values[name or constant]))
        for words, name, form, _ in string.Formatter().parse(text)
    )
