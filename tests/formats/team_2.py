"""The world around format 2's repo: its variables, its services, and what its team did to fill the ledger."""

import contextlib
import json
import os
from types import SimpleNamespace

import httpx

from runner.ledger.state import State
from runner.ledger.tables import feedback_key
from tests.formats.frozen import FORMATS
from tests.support.batches import serve_batches
from tests.support.feedback import PAGES, links
from tests.support.models import Answer
from tests.support.postgres import free_port
from tests.support.project import until
from tests.support.web import serve

FOLDER = FORMATS / "2"
SECRETS = {
    name: f"frozen-secret-of-{name.lower()}"
    for name in ("VIEWER_TOKEN", "EDITOR_TOKEN", "OPERATOR_TOKEN", "HOOK_KEY", "BATCH_KEY", "OPENAI_API_KEY")
}
SUMMARY = "The harbour bridge reopens to walkers on Monday."


@contextlib.contextmanager
def services(project):
    """The plugin's target fails until `board.parent` is made."""
    with serve_batches() as batches, serve({"*": lambda request: request.body}) as desk:
        board = project.root.parent / "wall/board.txt"
        os.environ.update(SECRETS, BATCH_URL=batches.url, DESK_URL=desk.url, BOARD=str(board))
        path = filter(None, (str(FOLDER / "site"), os.environ.get("PYTHONPATH")))
        os.environ.update(CRONOGRAPH_ENV="production", PYTHONPATH=os.pathsep.join(path))
        yield SimpleNamespace(batches=batches, desk=desk, board=board)


def use(project, model, world):
    """Gives the commands whose output is frozen too."""
    _remember(project, model)
    model.answer = lambda prompt: Answer(status=400) if "Second" in prompt else _triage(prompt)
    project.cli("run triage 'The pump failed.'", code=1)
    model.answer = _refund
    project.edit("workflows/refund.yaml", "the customer.", "the customer kindly.")  # which only its snapshot holds
    project.cli("run refund 'Refund order 7.'", code=3)
    project.git("checkout", ".")
    project.cli("schedules pause weekday")
    project.cli("cost")  # which sums the calls so far, and leaves the later ones for the next release
    with State(project.root).database.write() as connection:  # in place of a random one, which would be a secret
        connection.execute(feedback_key.insert(), {"id": 1, "key": "00" * 32})

    port = free_port()  # with a public address, the daemon does not say which it took
    daemon = project.start(f"daemon --listen {port} --public-url", PAGES)
    _wait(daemon, lambda: daemon.events("daemon.started"))
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
        _use_the_daemon(project, model, daemon, client)
    project.stop_processes()

    failed = project.runs("failed")[0]["id"]
    lists = ["memory list", "feedback list", "runs search bridge", "cost --by label:team"]
    return [f"{line} --json" for line in (*lists, f"runs show {failed} --messages")]


def _wait(daemon, holds):
    try:
        until(holds, 300)
    except AssertionError as error:
        error.add_note(daemon.log())
        raise


def _remember(project, model):
    for euros, contradicts in ((70, []), (150, [1])):
        fact = {"subject": "user", "relation": "can spend", "object": f"{euros} euros", "contradicts": contradicts}
        found = json.dumps({"facts": [fact | {"sentence": f"The user can spend {euros} euros."}]})
        model.answer = lambda prompt, found=found: "Noted." if "Advise." in prompt else found
        project.cli("run adviser", f"My budget is {euros} euros.")
    model.answer = lambda prompt: "Noted." if "Advise." in prompt else '{"facts": []}'
    for text in ("My dog is called Rex.", "I live by the harbour."):
        project.cli("run adviser", text)


def _refund(prompt):
    """It lists the workflows, of which triage is one, and then asks for the till."""
    return Answer(tool="till", args={"order": 7}) if "triage" in prompt else Answer(tool="stock")


def _triage(prompt):
    return "First step\nSecond step" if "List the steps." in prompt else "Written before."


def _use_the_daemon(project, model, daemon, client):
    def post(path, secret, body, **headers):
        client.post(
            path, json=body, headers={"authorization": f"Bearer {SECRETS[secret]}", **headers}
        ).raise_for_status()

    model.answer = lambda prompt: SUMMARY
    post("/api/schedules/digest.north/trigger", "OPERATOR_TOKEN", {})
    _wait(daemon, lambda: daemon.events("delivery.sent") and daemon.events("delivery.pending"))
    link = links((project.home / "out/north.md").read_text(), "wrong")[0].removeprefix(PAGES)
    assert not client.post(link, data={"note": "It is Tuesday."}).is_error

    model.answer = _refund
    post("/hooks/refund", "HOOK_KEY", {"order": 7})
    _wait(daemon, lambda: daemon.events("run.waiting"))

    post("/hooks/overnight", "HOOK_KEY", {})
    _wait(daemon, lambda: daemon.events("run.awaits_batch"))

    asked = len(model.prompts)
    model.answer = lambda prompt: Answer(hold=True) if "Second" in prompt else _triage(prompt)
    post("/hooks/triage", "HOOK_KEY", {"title": "The disk is full."}, **{"idempotency-key": "alert-1"})
    _wait(daemon, lambda: any("Second" in prompt for prompt in model.prompts[asked:]))
    post("/hooks/triage", "HOOK_KEY", {"title": "The fan is loud."}, **{"idempotency-key": "alert-2"})
