import contextvars
import gc
import os
import re
import shutil

import hypothesis
import pytest

from runner.core import environment
from runner.ledger import sqlite_file
from runner.ledger.database import Database
from runner.security import secrets
from tests.support.models import serve_model
from tests.support.postgres import postgres_server, postgres_url  # noqa: F401 - fixtures
from tests.support.project import Project

pytest_plugins = ["tests.support.quick"]
gc.set_threshold(100_000)  # as the command does
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

_AMBIENT = re.compile(r"(?i)CRONOGRAPH_|GIT_|OPENAI_|ANTHROPIC_|OLLAMA_|LANGSMITH_|OTEL_|COLUMNS$|.*_API_KEY")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch):
    """No test sees the user's keys, state, git settings or terminal, or what another test loaded from a .env."""
    before = dict(os.environ)
    for name in filter(_AMBIENT.match, before):
        del os.environ[name]
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"})
    monkeypatch.setattr(secrets, "_hidden", {})
    monkeypatch.setattr(environment, "_exported", {})
    monkeypatch.setattr(environment, "_file", contextvars.ContextVar("env_file"))
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def project(tmp_path):
    """An empty user's repo with a state folder of its own."""
    made = Project(tmp_path)
    os.environ["CRONOGRAPH_HOME"] = str(made.home)
    yield made
    made.stop_processes()


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    """Runs a test twice: on the state folder's own ledger, and on an empty PostgreSQL database."""
    if request.param == "postgres":
        os.environ["CRONOGRAPH_DATABASE_URL"] = request.getfixturevalue("postgres_url")
    return request.param


@pytest.fixture(autouse=True)
def closed_ledgers(monkeypatch):
    """A command leaves its connections to the end of its process, which here is the end of all the tests."""
    opened, open_one = [], Database.__init__
    monkeypatch.setattr(Database, "__init__", lambda self, url: (open_one(self, url), opened.append(self))[0])
    yield
    for database in opened:
        database.close()


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "ledger.db"
    sqlite_file.open_file(path).close()
    return path


@pytest.fixture(autouse=True)
def copied_ledgers(request, monkeypatch, empty_ledger):
    """Migrating takes longer than most tests, so only the ledger's own tests do it."""
    if request.path.parent.name != "ledger":
        monkeypatch.setattr(sqlite_file, "_create", lambda path: shutil.copy(empty_ledger, path))


@pytest.fixture
def model():
    """A loopback server that `openai:` and `anthropic:` models are sent to."""
    with serve_model() as server:
        os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="openai-test-key")
        os.environ.update(ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY="anthropic-test-key")
        yield server
