from dataclasses import replace

import pytest

from runner.core.deadline import Deadline
from runner.kinds.source import SOURCE
from runner.sources.context import Surroundings
from runner.sources.reader import read_sources
from tests.support.web import serve


@pytest.fixture
def root(tmp_path):
    (tmp_path / "repo").mkdir()
    return tmp_path / "repo"


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def read_all(root):
    """Takes sources as a file spells them. Other keywords replace parts of the surroundings."""
    usual = Surroundings(root, root / ".cronograph" / "cache", None, None, lambda *asked: [])

    def read_all(sources, *, folder=root, since=None, deadline=None, **changes):
        return read_sources(
            [SOURCE.convert(source) for source in sources],
            folder=folder,
            since=since,
            deadline=deadline or Deadline().within(60, "The test"),
            surroundings=replace(usual, **changes),
        )

    return read_all


@pytest.fixture
def read(read_all):
    return lambda source, **options: read_all([source], **options)[0]


@pytest.fixture
def fetch(project):
    """Writes a workflow that gives the items of one fetch, `news`, runs it and gives the record."""

    def fetch(*sources, code=0, **fields):
        nodes = {"news": {"type": "fetch", "sources": list(sources), **fields}, "out": {"type": "output"}}
        project.workflow({"nodes": nodes, "edges": ["news -> out"]})
        return project.run(code=code)

    return fetch
