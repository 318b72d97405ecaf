"""Whether a model can be called, a source read and a target delivered to."""

import json
import os
import re
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from runner.content.values import Value, plural
from runner.core.deadline import Deadline
from runner.core.errors import CronographError, RunError
from runner.core.times import now
from runner.kinds.target import Message, Target
from runner.language import prices
from runner.language.prices import Model
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.ledger.state import State
from runner.models import clients
from runner.net import http
from runner.nodes.fetch.filling import each_source, fill_in
from runner.runs.pin import Pin
from runner.sources.context import Surroundings
from runner.sources.reader import read_sources
from runner.targets.file import run as file
from runner.targets.file.spec import File

_SOURCE_SECONDS = 60


@dataclass(frozen=True)
class Result:
    status: Literal["ok", "warning", "error"]
    area: str
    subject: str
    message: str


def check_model(model: Model, root: Path) -> Result:
    try:
        sure, message = model.kind.check_files(model.name, root) or _served(model)
    except RunError as error:
        return Result("error", "model", str(model), str(error))
    if prices.highest_cost(model, 1, 1) is None:
        sure, message = False, f"{message} It has no known price, so its cost will be null."
    return Result("ok" if sure else "warning", "model", str(model), message)


def _served(model: Model) -> tuple[bool, str]:
    """The provider is asked for its list of models, which is free and needs the key."""
    access = clients.access(model)
    clients.chat_model(model, access, 1, None, 1)
    if not (listing := model.kind.model_list((access.base_url or "").rstrip("/"), access.api_key or "")):
        return False, "Its package is installed and set up. Only a run can show that its key works."
    url, headers = listing
    try:
        body = http.request("GET", url, deadline=Deadline(), allowed_hosts=None, headers=headers, timeout=10).body
        names = [str(listed["id"]) for listed in json.loads(body)["data"]]
    except http.HttpError as error:
        if error.status == 401:
            raise RunError("model", "The provider refuses the key.", "Check the API key.") from None
        if error.status is None or error.transient:
            raise RunError(
                "model", f"The provider does not work: {error}.", "Check the network and the base URL."
            ) from None
        return False, f"The server answers, but lists no models ({error}). Only a run can show that the key works."
    except (ValueError, LookupError, TypeError):
        return False, "The server answers, but not with a list of models. Check the base URL."
    if not any(name.startswith(model.name) for name in names):  # an alias may be listed under its dated name
        return False, "The key works, but the provider does not list this model. Check its name."
    return True, "The key works, and the provider lists it."


def check_sources(state: State, repo: Repo, workflow: Workflow, given: Mapping[str, Value]) -> Iterator[Result]:
    """Nothing that is read counts as seen."""
    inputs = {name: schema["default"] for name, schema in workflow.inputs.items() if "default" in schema} | dict(given)
    facts = {"id": "doctor", "date": f"{now():%Y-%m-%d}", "time": f"{now():%H:%M}", "schedule": "", "commit": ""}
    for name in [name for name, node in workflow.nodes.items() if node.reads_sources]:
        try:
            entries = fill_in(workflow.data["nodes"][name], {"inputs": inputs, "run": facts}, repo.registry).sources
        except RunError as error:
            only_in_a_run = error.kind == "template" and workflow.inputs.keys() - inputs.keys()
            message = "It depends on an input that only a run has." if only_in_a_run else str(error)
            yield Result("warning" if only_in_a_run else "error", "source", f"{workflow.name}/{name}", message)
            continue
        history = Pin.of_working_tree(repo).history(state)
        readings = read_sources(
            [entry.source for entry in entries if entry.source],
            folder=workflow.folder,
            since=None,
            slot=now().astimezone(repo.settings.zone),
            deadline=Deadline().within(_SOURCE_SECONDS, "The check"),
            surroundings=Surroundings(repo.root, state.cache, history, repo.settings.policy.hosts, lambda *_: []),
        )
        for entry, reading in each_source(entries, readings):
            if reading.error:
                yield Result("error", "source", entry.label, f"It cannot be read: {reading.error}.")
            elif reading.warnings:
                yield Result("warning", "source", entry.label, f"It was read in part: {'; '.join(reading.warnings)}.")
            elif reading.feeds:
                yield Result("ok", "source", entry.label, f"It has {plural(len(reading.feeds), 'feed')}.")
            elif entry.source and entry.source.key != "runs":
                yield Result("ok", "source", entry.label, f"It has {plural(len(reading.items), 'item')}.")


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
