"""A run's inputs: its schedule's, with their templates filled in from the event, under those that a person gave."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from runner.content.json_text import read_json
from runner.content.values import Value
from runner.core.errors import Refused, RunError
from runner.language.inputs import complete_inputs, input_problems
from runner.language.schedule import Schedule
from runner.language.templates import render
from runner.language.workflow import Workflow

MOST_BYTES = 1_000_000
"""Limit: An event, whether it is a webhook's body or an `--event` file, may be up to {:size}. A larger one is refused.
"""


class Event(NamedTuple):
    """Wrapped, since `null` is a JSON body too."""

    body: Value


def read_event(data: bytes) -> Event:
    """No body at all is `{}`. Raises Refused."""
    if len(data) > MOST_BYTES:
        raise Refused(f"The event is over {MOST_BYTES:,} bytes.", "Leave out what the inputs do not read.")
    try:
        return Event(read_json(data.decode(json.detect_encoding(data))) if data.strip() else {})
    except ValueError as error:
        raise Refused(f"The event is not JSON: {error}.", "Give it as JSON, and not as a form or as YAML.") from None


class StartingInputs(NamedTuple):
    complete: dict[str, Value]
    given: dict[str, Value]
    """Those that cannot be read from the schedule's file again."""
    outside: list[str]
    """The names of those that hold the event's text."""


def starting_inputs(
    schedule: Schedule, workflow: Workflow, event: Event | None = None, given: Mapping[str, Value] | None = None
) -> StartingInputs:
    """Raises Refused."""
    given, filled = dict(given or {}), {}
    for name in schedule.event_inputs:
        if name in given:
            continue
        try:
            filled[name] = render(schedule.inputs[name], {"event": event.body if event else {}})
        except RunError as error:
            if event:
                raise Refused(f"The input {name!r} cannot be made from this event. {error.message}") from None
            # With no slots and nothing given, a run on defaults alone is more likely a forgotten event.
            if not ((schedule.timed or given) and "default" in workflow.inputs[name]):
                hint = "Give the input a value, or pass an event to `cronograph schedules trigger` with --event FILE."
                raise Refused(f"The input {name!r} is made from an event, and this run has none.", hint) from None
    complete = complete_inputs(workflow, schedule.fixed_inputs | filled | given)
    return StartingInputs(complete, filled | given, sorted(filled) if event else [])


def inputs_known_ahead(schedule: Schedule, workflow: Workflow) -> dict[str, Value] | None:
    """With the defaults, and without what an event gives. None if they do not fit the workflow."""
    if any(input_problems(workflow, schedule.inputs, schedule.event_inputs)):
        return None
    defaults = {name: schema["default"] for name, schema in workflow.inputs.items() if name not in schedule.inputs}
    return defaults | schedule.fixed_inputs
