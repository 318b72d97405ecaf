"""Whether a target can be delivered to."""

import os
import re
import uuid

from runner.core.errors import CronographError
from runner.doctor.result import Result
from runner.kinds.target import Message, Target
from runner.ledger.state import State
from runner.targets.file import run as file
from runner.targets.file.spec import File


def check_target(state: State, area: str, subject: str, target: Target, *, really_send: bool) -> Result:
    text = f"This is a test from `cronograph doctor`, for {subject}."
    try:
        if isinstance(target, File):
            return _folder(state, area, subject, target)
        target.check()
        if not really_send:
            return Result("ok", area, subject, "Its address is well-formed. --send tries it.")
        payload = {"version": 1, "test": True, "message": text}
        target.send(Message(f"test-{uuid.uuid4()}", "Cronograph test", text, payload, state.out))
    except CronographError as error:
        return Result("error", area, subject, str(error))
    return Result("ok", area, subject, "A test message was sent.")


def _folder(state: State, area: str, subject: str, target: File) -> Result:
    spelled = re.split(r"\{[{%]", target.file)[0] + "x"
    path = state.out / file.place(spelled, {}, state.out)
    existing = next(folder for folder in path.parents if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        return Result("error", area, subject, f"{existing} is not a folder that can be written to.")
    return Result("ok", area, subject, f"{path.parent} can be written to.")
