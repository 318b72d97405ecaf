"""A real PostgreSQL server. Ask for the fixture `postgres_url`."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from tests.support.project import until

PASSWORD = "postgres-test-password"


def execute(url, sql):
    """Runs statements and commits them. Gives the rows of the first, if it has any."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """In a temporary folder and on a free port. `url` is the superuser's, without a database."""

    def __init__(self, folder):
        self._programs, self._folder = _programs(), folder
        self._how = {"cwd": folder, "env": {"LC_ALL": "C"}, "stdin": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            self._how |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = ["--username=postgres", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-sync"]
        made = subprocess.run(
            [self._programs / "initdb", *options, "data"], capture_output=True, text=True, **self._how
        )
        assert made.returncode == 0, made.stderr
        for _ in range(3):  # another process may take the port first
            self._port = free_port()
            if self.start():
                self.url = f"postgresql://postgres:{PASSWORD}@127.0.0.1:{self._port}"
                return
        raise AssertionError((folder / "log").read_text())

    def start(self):
        log = self._folder / "log"
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", "-F"]
        with log.open("w") as out:
            self._process = subprocess.Popen(command, stdout=out, stderr=out, **self._how)
        until(lambda: self._process.poll() is not None or "ready to accept connections" in log.read_text())
        return self._process.poll() is None

    def stop(self, mode="immediate"):
        """With the signal that `pg_ctl` sends in that mode. The immediate one is as a crash."""
        self._process.send_signal({"fast": signal.SIGINT, "immediate": signal.SIGQUIT}[mode])
        self._process.wait()


@contextlib.contextmanager
def serve_postgres():
    with tempfile.TemporaryDirectory(prefix="postgres-") as name:  # only their owner may enter pytest's own folders
        server = Server(Path(name))
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres_server():
    """The superuser's URL, without a database. Each xdist worker has a server of its own."""
    with serve_postgres() as server:
        yield server.url


@pytest.fixture
def postgres_url(postgres_server):
    """The superuser's URL of an empty database."""
    name = f"test_{uuid.uuid4().hex}"
    execute(f"{postgres_server}/postgres", f"CREATE DATABASE {name}")
    yield f"{postgres_server}/{name}"
    execute(f"{postgres_server}/postgres", f"DROP DATABASE {name} WITH (FORCE)")


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if initdb := shutil.which("initdb") or (debian and debian[-1]):
        return Path(initdb).resolve().parent
    reason = "PostgreSQL is not installed. On Debian: apt-get install postgresql"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
