"""Nothing that was released disappears. `make generated` adds what is new to surface.txt, and takes nothing out."""

import pytest

from runner.cli import COMMANDS
from runner.cli.commands import lint
from runner.language.workflow import Workflow
from runner.web import api
from scripts.generate import PROMISED
from scripts.surface import surface


def lost():
    return sorted(set(PROMISED.read_text().splitlines()) - surface())


def test_all_that_was_promised_is_still_there():
    assert lost() == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("remove", "line"),
    [
        (lambda patch: patch.delitem(COMMANDS, "doctor"), "command cronograph doctor"),
        (lambda patch: patch.setattr(lint.command, "params", []), "command cronograph lint --strict"),
        (lambda patch: patch.setattr(api.router, "routes", api.router.routes[1:]), "route GET /api/runs"),
        (lambda patch: patch.delitem(Workflow.fields(), "timeout"), "file workflow.timeout"),
    ],
)
def test_a_loss_is_noticed(monkeypatch, remove, line):
    fields = dict(Workflow.fields())
    monkeypatch.setattr(Workflow, "fields", lambda: fields)
    remove(monkeypatch)
    assert line in lost()
