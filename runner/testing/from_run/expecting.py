"""What a case expects: all that the run did, and that its offline twin does too."""

import difflib
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from runner.content.items import is_items
from runner.content.values import Value, as_text
from runner.language.workflow import Workflow
from runner.records.run import ANSWERED
from runner.records.steps import Step
from runner.testing.case_run import Tried, path_of
from runner.testing.from_run.markers import markers_of
from runner.testing.from_run.recorded import OWN_CODE, Recorded

_MOST_MARKERS = 3
_SHORTEST_PIECE = 4


class Diverged(Exception):
    """Offline, the run goes another way."""


class Expectation:
    def __init__(self, run: Recorded, twin: Tried, workflow: Workflow) -> None:
        """Raises Diverged."""
        self._run, self._twin = run, twin
        self.notes: list[str] = []
        """What the case cannot hold the workflow to."""
        # Beside a node that fails the run, other branches get as far as time lets them.
        failed = next((step.node.partition("/")[0] for step in run.steps if step.failed), None)
        self._settled = None if failed is None else workflow.graph.upstream(failed) - {failed}
        self.fields = {
            key: value
            for key, value in (self._ending() | self._way() | self._data() | self._answer()).items()
            if value not in ({}, [], None)
        }

    def _counts(self, node: str) -> bool:
        return self._settled is None or node.partition("/")[0] in self._settled

    def _steps(self, steps: list[Step]) -> list[Step]:
        return [step for step in steps if self._counts(step.node)]

    def _ending(self) -> dict[str, Any]:
        was, now = self._run.record, self._twin.record
        if missing := self._twin.stand_ins.missing():
            raise Diverged(missing[0].message)
        if now.error and now.error.kind == "script" and not (was.error and was.error.kind == "script"):
            lead = f"It failed for a reason that no test can give: {was.error.message} " if was.error else ""
            raise Diverged(lead or f"Offline, {now.error.node!r} calls its model more often than it did.")
        if was.status != now.status and not (was.status in ANSWERED and now.status in ANSWERED):
            why = f" {failure.message}" if (failure := now.error or was.error) else ""
            raise Diverged(f"Its status is {was.status}, and offline it is {now.status}.{why}")
        if was.status != now.status:
            lost = next((one.message for one in (*was.warnings, *now.warnings)), "")
            self.notes.append(f"The run was {was.status}, and offline it is {now.status}. The warning was: {lost}")
        ending: dict[str, Any] = {"status": now.status}
        if was.error and now.error:
            if was.error.node != now.error.node:
                raise Diverged(f"It failed at {was.error.node!r}, and offline it fails at {now.error.node!r}.")
            both = zip(asdict(was.error).items(), asdict(now.error).values(), strict=True)
            ending["error"] = {key: value for (key, value), again in both if self._is_steady(value, again)}
        if [one.node for one in was.waiting] != [one.node for one in now.waiting]:
            raise Diverged("Offline, it waits at another approval.")
        ending["waiting"] = [
            {"node": one.node}
            | ({"candidate": one.candidate} if self._is_steady(one.candidate, other.candidate) else {})
            for one, other in zip(was.waiting, now.waiting, strict=True)
        ]
        return ending

    def _way(self) -> dict[str, Any]:
        run, twin = self._run, self._twin
        was, now = path_of(self._steps(run.steps)), path_of(self._steps(twin.steps))
        if differing := [one for one in (*was, *now) if (one in was) != (one in now)]:
            raise Diverged(f"Offline, it {'does not take' if differing[0] in was else 'also takes'} {differing[0]}.")
        decided, again = (
            {node: made for node, made in one.decisions.items() if self._counts(node)}
            for one in (run.record, twin.record)
        )
        if decided != again:
            node = next(node for node in (*decided, *again) if decided.get(node) != again.get(node))
            raise Diverged(f"Offline, {node!r} decides {again.get(node, [])} in place of {decided.get(node, [])}.")
        for node, left in twin.stand_ins.script.unused.items():
            if left and self._counts(node):
                raise Diverged(f"Offline, {node!r} calls its model less often than it did.")
        tools = [
            {"node": call.node, "tool": call.tool, "failed": call.failed}
            for call in twin.record.tool_calls
            if self._counts(call.node)
        ]
        distinct = [one for place, one in enumerate(tools) if one not in tools[:place]]
        return {
            "path": was if self._settled is None or not was else {"contains": was},
            "decisions": decided,
            "tool_calls": {"contains": distinct} if tools else None,
        }

    def _data(self) -> dict[str, Any]:
        """A scripted reply is the same whatever its model is sent, so what flows between the nodes is checked too."""
        was, now = self._run.record, self._twin.record
        kinds = {step.node: step.kind for step in self._run.steps}
        outputs: dict[str, Any] = {}
        for node, value in was.outputs.items():
            again = now.outputs.get(node)
            if not self._counts(node) or node == was.output or ("/" in node and kinds[node] == "output"):
                continue
            if is_items(value) and is_items(again):
                outputs[node] = {"length": len(again)}
                if len(value) != len(again):
                    self.notes.append(f"{node!r} gave {len(value)} items, and offline it gives {len(again)}.")
            elif kinds[node] in ("output", "guard", *OWN_CODE) and self._is_steady(value, again):
                outputs[node] = value
        sent = {
            node: self._requests(asked) if kinds.get(node) == "http" else self._prompts(node, asked)
            for node, asked in self._twin.stand_ins.sent.items()
            if self._counts(node)
        }
        return {"outputs": outputs, "sent": sent}

    def _prompts(self, node: str, prompts: list[str]) -> dict[str, Any]:
        real = "\n".join(
            message.text
            for call in self._run.transcript.messages
            if call.node == node
            for message in call.prompt
            if message.role != "system"
        )
        again = "\n".join(prompts)
        first = next((step.started for step in self._run.steps if step.node == node), 0)
        before = sorted((step for step in self._run.steps if step.node != node), key=lambda step: -step.started)
        values = [step.value for step in before if step.started <= first] + [self._run.row.inputs]
        notes = [step.note for step in before if step.note]
        found = (one for one in markers_of([*notes[:1], *values]) if one in real and one in again)
        markers = list(
            itertools.islice(dict.fromkeys(one for one in found if self._is_steady(one, one)), _MOST_MARKERS)
        )
        return {"length": len(prompts)} | ({"contains": markers} if markers else {})

    def _requests(self, requests: list[dict[str, Value]]) -> list[dict[str, Value]]:
        return [
            {key: one[key] for key in ("method", "url", "json") if one[key] and self._is_steady(one[key], one[key])}
            for one in requests
        ]

    def _answer(self) -> dict[str, Any]:
        was, now = self._run.record, self._twin.record
        if was.output != now.output:
            raise Diverged(f"It answered by {was.output!r}, and offline by {now.output!r}.")
        if was.answer is None or now.answer is None:
            return {}
        if self._is_steady(was.answer, now.answer):
            # A brief's lines end in spaces, which YAML cannot show and editors strip.
            in_lines = {"in_order": _lines(was.answer), "length": len(was.answer)}
            return {"answer": in_lines if " \n" in was.answer and in_lines["in_order"] else was.answer}
        # As the twin would have written it, with an id of its own and no commit.
        text = was.answer.replace(was.id, now.id)
        for commit in (was.commit, was.commit[:7]) if was.commit else ():
            text = text.replace(commit, "")
        shared = list(_shared(text, now.answer))
        if sum(map(len, shared)) < len(text) / 2:
            raise Diverged("Offline, most of its answer is another.")
        changing = "|".join(map(re.escape, self._changing()))
        pieces = [line for part in shared for piece in re.split(changing, part) for line in _lines(piece)]
        pieces = [piece for piece in pieces if len(piece) >= _SHORTEST_PIECE]
        self.notes.append("A part of the answer cannot be the same offline, so the test expects the rest, in order.")
        length = {"length": len(text)} if text == now.answer else {}
        return {"answer": ({"in_order": pieces} if pieces else {}) | length}

    def _is_steady(self, was: Value, now: Value) -> bool:
        text = json.dumps(was)
        return was == now and not any(changing in text for changing in self._changing())

    def _changing(self) -> list[str]:
        """What is another in each test: the run's id, and the day as the repo's own code reads it from the clock."""
        twin = self._twin
        today = twin.record.started[:10] if twin.record.started else ""
        dated = any(today in as_text(step.value) for step in twin.steps if step.kind in OWN_CODE)
        return [twin.record.id, *([today] if today and dated else [])]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _shared(was: str, now: str) -> Iterator[str]:
    """Whole words, so that two ids share nothing."""
    old, new = (re.findall(r"\w+|\s+|.", text) for text in (was, now))
    for start, _, size in difflib.SequenceMatcher(None, old, new).get_matching_blocks():
        yield "".join(old[start : start + size])
