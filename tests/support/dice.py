"""Runs a random workflow in this process, on the real ledger, with dice in place of the model and the approver."""

import hashlib
import json
import random
import re
import time
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

from langchain_core.messages import AIMessage

from runner.core.times import now
from runner.engine.script import ScriptedStatus
from runner.ledger import approvals
from runner.runs.execute import Options
from runner.runs.manual import answer_and_resume, run_workflow

_MARK = re.compile(r"mark[0-9a-f]{8}")
_USAGE = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}


class NeverStops(BaseException):
    """Not an Exception, so that the engine cannot take it for a provider's."""


def mark(*parts):
    """A word that can be found again in any prompt."""
    return "mark" + hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Dice:
    """Each throw depends only on the visit's key, as in `mount@0#1/node@2`, and so not on what runs first."""

    seed: int
    stubborn: bool = False
    """Cause the most calls: always revise and reject, fill every plan, and answer only when asked again."""

    def _throw(self, key, what):
        return random.Random(f"{self.seed} {key} {what}")

    def refuses(self, key, skips):
        return not self.stubborn and self._throw(key, "refuses").random() < (0.3 if skips else 0.003)

    def invalid_replies(self, key):
        return 1 if self.stubborn else self._throw(key, "invalid").choices([0, 1, 2], [90, 9, 1])[0]

    def accepts(self, key):
        return not self.stubborn and self._throw(key, "accepts").random() < 0.6

    def slowness(self, key):
        """From 0 to 1, and mostly low, so that one branch can get several nodes ahead of another."""
        return self._throw(key, "slowness").random() ** 4

    def pick(self, key, options):
        return self._throw(key, "pick").choice(sorted(options, key=str))

    def plan(self, key, most, shown):
        count = most if self.stubborn else self._throw(key, "count").randint(1, most)
        return [self.text(f"{key} {number}", shown).split()[0] for number in range(count)]

    def text(self, key, shown):
        """Depends on every mark that the model was shown, so that one too many or too few changes the result."""
        rng, marks = self._throw(key, "text"), sorted(set(_MARK.findall(shown)))
        lines = 3 if self.stubborn else rng.randint(1, 3)
        return "\n".join(mark(key, line, marks) + "!" * rng.randint(0, 3) for line in range(lines))


def play(state, repo, dice, *, model=None, most_calls=20_000, longest_call=0):
    """The record of `w` once every approval has its answer. `state` is a `runner.ledger.state.State`."""
    asked = Counter()

    def chat(visit, request, seconds):
        def invoke(messages, **_):
            asked[visit.key] += 1
            if asked.total() > most_calls:
                raise NeverStops
            time.sleep(longest_call * dice.slowness(visit.key))
            shown = "\n".join(message.text for message in messages)
            return AIMessage(_reply(dice, visit, shown, asked[visit.key]), usage_metadata=_USAGE)

        return SimpleNamespace(invoke=invoke)

    # Branches of a mount race to fail first, so an error's value is a mark here.
    errors = mock.patch("runner.engine.error_port.described", lambda visit, *_: mark("error", visit.key))
    with mock.patch("runner.models.gateway._chat", chat), errors:
        record = run_workflow(state, repo, "w", {"text": mark("input")}, Options(model=model, script={}))
        while record.status == "waiting":
            if len(record.approvals) > most_calls // 10:
                raise NeverStops
            with state.database.read() as connection:
                key = approvals.unanswered(connection, record.id)[0].key
            answer = {"approved": dice.accepts(key), "note": mark(key), "by": "dice", "given": now()}
            record = answer_and_resume(state, record.id, Options(script={}), **answer)
    return record


def _reply(dice, visit, shown, asks):
    key, node = visit.key, visit.node
    if dice.refuses(key, node.on_error != "fail"):
        raise ScriptedStatus(400)
    if node.type == "agent":
        return dice.text(key, shown)
    if asks <= dice.invalid_replies(key):
        return "I would rather not say."
    if node.type == "router":
        return json.dumps({"branch": dice.pick(key, node.branches)})
    if node.type == "grader":
        return json.dumps({"verdict": "pass" if dice.accepts(key) else "revise", "feedback": mark(key)})
    if node.type == "planner" and visit.arrivals[0].edge.target_port == "next":
        return json.dumps({"steps": dice.plan(key, int(re.search(r"at most (\d+) steps", shown)[1]), "")})
    if node.type == "planner":
        return json.dumps({"steps": dice.plan(key, node.max_steps, shown)})
    workers = visit.scope.workflow.graph.workers(visit.name)
    tasks = dice.plan(key, node.max_tasks, shown)
    return json.dumps({"tasks": [{"task": task, "worker": dice.pick(task, [*workers, None])} for task in tasks]})
