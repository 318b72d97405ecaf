"""Runs lint on each rule's example, which is in rule_examples.yaml."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

import yaml
from click.testing import CliRunner

from runner.cli import cronograph
from runner.lint.rules import dst
from scripts.reference.markdown import named_file

_WRITTEN = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
SHARED: dict[str, str] = _WRITTEN["shared"]
EXAMPLES: dict[str, dict[str, str]] = _WRITTEN["rules"]


def lint(files: dict[str, str], *flags: str) -> str:
    """The comment that names each file is linted too, so that the line numbers fit the page."""
    ours = dict.fromkeys(name for name in os.environ if name.startswith("CRONOGRAPH_"))
    with tempfile.TemporaryDirectory() as folder, _on_a_fixed_day():
        for path, text in (SHARED | files).items():
            Path(folder, path).parent.mkdir(exist_ok=True)
            Path(folder, path).write_text(named_file(path, text), encoding="utf-8")
        return CliRunner(env=ours).invoke(cronograph, ["-C", folder, "lint", *flags], catch_exceptions=False).stdout


@contextlib.contextmanager
def _on_a_fixed_day() -> Iterator[None]:
    """`dst` names the next clock change, and remembers it."""
    uncached = {name: getattr(dst, name).__wrapped__ for name in ("_days_of_change", "_odd_slot")}
    with mock.patch.multiple(dst, now=lambda: datetime(2027, 1, 4, tzinfo=UTC), **uncached):
        yield
