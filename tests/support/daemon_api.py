"""The daemon's real server on a project's ledger, with one named token that may only read."""

import contextlib
import os

from runner.language.repo import Repo
from runner.ledger.state import State
from runner.runs.admission import Live
from runner.runs.pin import Pin
from runner.web.server import serving
from runner.web.site import Backend

READ_TOKEN = "a-token-that-may-only-read"


@contextlib.contextmanager
def serve_api(project):
    (applied := project.root.parent / "applied").mkdir(exist_ok=True)
    (applied / "cronograph.yaml").write_text("tokens: {ci: {role: read, token: '${CI_READER}'}}")
    os.environ["CI_READER"] = READ_TOKEN
    live = Live(Repo(applied), Pin(), None)
    with serving(Backend(State(project.root), lambda: live, list, lambda: None), "127.0.0.1", 0) as url:
        yield url
