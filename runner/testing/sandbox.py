"""Keeps a test from the user's state, secrets and clock."""

import contextlib
import functools
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest import mock

import sqlalchemy as sa

from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.ledger.database import Database
from runner.ledger.state import State
from runner.security.secrets import REFERENCE

# LangChain sends traces over the network when its own variables say so.
_IGNORED = re.compile(r"CRONOGRAPH_(MODEL|HOME|DATABASE_URL)$|LANGSMITH_|LANGCHAIN_")


class _Scratch(State):
    """Its root is not the repo's, so it finds no `.env`."""

    @functools.cached_property
    def database(self) -> Database:
        return Database(sa.URL.create("sqlite", database=str(self.home / "ledger.db")))


@functools.cache
def _empty_ledger() -> bytes:
    """Migrated once, since that takes longer than most cases."""
    with tempfile.TemporaryDirectory(prefix="cronograph-test-") as folder:
        _Scratch(Path(folder), Path(folder)).database.close()
        return Path(folder, "ledger.db").read_bytes()


@contextlib.contextmanager
def scratch_state() -> Iterator[State]:
    with tempfile.TemporaryDirectory(prefix="cronograph-test-", ignore_cleanup_errors=True) as folder:
        state = _Scratch(Path(folder), Path(folder))
        state.ledger_file.write_bytes(_empty_ledger())
        with contextlib.closing(state.database):
            yield state


@contextlib.contextmanager
def sealed_environment(repo: Repo, workflow: Workflow) -> Iterator[None]:
    """Each `${NAME}` that the workflow reads stands for itself, whether or not the machine has that secret."""
    spelled = (
        text for member in family(repo, workflow) for role in ("url", "credential") for _, text in member.marked[role]
    )
    variables = {name: value for name, value in os.environ.items() if not _IGNORED.match(name)}
    variables |= {name: f"${{{name}}}" for text in spelled for name in REFERENCE.findall(text)}
    with mock.patch.dict(os.environ, variables, clear=True):
        yield


def retry_at_once(repo: Repo, workflow: Workflow) -> None:
    """Changes the workflows that this `repo` object has read, so it must serve tests alone."""
    for member in family(repo, workflow):
        for name, node in member.nodes.items():
            member.nodes[name] = replace(node, retries=replace(node.retries, delay=0))
