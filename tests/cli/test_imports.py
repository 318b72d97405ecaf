"""Most of a short command's time is imports, so these hold what each may load."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WATCHED = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules))))
from runner.cli import main
main()
"""


def imported(folder, *arguments, **variables):
    command = [sys.executable, "-c", WATCHED, "-C", folder, *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True)
    return set(json.loads(done.stdout.splitlines()[-1]))


def test_a_first_lint_of_the_gallery_loads_no_price_list_and_no_validator(tmp_path):
    modules = imported(ROOT, "lint", HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    assert "runner.lint.priced" in modules
    assert modules & {"genai_prices", "pydantic", "jsonschema", "asyncio", "importlib.metadata"} == set()


@pytest.mark.long
def test_a_run_on_sqlite_loads_nothing_for_postgresql_a_daemon_or_a_download(project):
    project.workflow("nodes: {q: {type: input}, out: {type: output}}\nedges: [q -> out]\n")
    project.cli("run w Hello")  # makes the ledger
    modules = imported(project.root, "run", "w", "Hello")
    assert "runner.engine.execution" in modules
    assert modules & {"sqlalchemy.dialects.postgresql", "alembic", "dbos", "filelock", "numpy", "jsonschema"} == set()
