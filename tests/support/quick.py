"""`pytest --quick` leaves out the tests that need a server, a browser or a model, and the long ones."""

import os
import socket
import subprocess

import pytest

_HEAVY_FIXTURES = {"model", "page", "postgres_server"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=__doc__)


def pytest_collection_modifyitems(config, items):
    def is_heavy(item):
        return _HEAVY_FIXTURES & set(item.fixturenames) or {"real_model", "long"} & {
            m.name for m in item.iter_markers()
        }

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(is_heavy, items)))
        items[:] = [item for item in items if not is_heavy(item)]


@pytest.fixture(scope="session", autouse=True)
def no_servers_when_quick(request):
    """A test is skipped as it starts one, so that there are no marks to keep true."""
    start = subprocess.Popen.__init__

    def skip(*_):
        pytest.skip("It starts a server.")

    def start_unless_a_server(self, args, *more, **options):
        if {"daemon", "initdb"} & {os.path.basename(word) for word in args}:  # noqa: PTH119 - a word may be a path or not
            skip()
        start(self, args, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr(socket.socket, "listen", skip)
            patch.setattr(subprocess.Popen, "__init__", start_unless_a_server)
        yield
