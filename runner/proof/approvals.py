"""An approval in a proof asks nobody. It gives the past run's answer where that is safe, and else ends the run."""

from dataclasses import replace

from runner.engine.context import Run
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.ledger.approvals import ApprovalStore
from runner.nodes.grader.spec import Grader
from runner.records.steps import Answer
from runner.replay.recording import Decision

_HARMLESS = frozenset({
    "agent", "approval", "brief", "fetch", "grader", "guard", "http", "input", "join", "map", "memory", "output",
    "planner", "rank", "router", "summarise", "supervisor", "switch", "workflow",
})  # fmt: skip
"""The kinds of node that cannot act in a proof. Any other runs code, which may be what the approval holds back."""


class _RecordedApprovals(ApprovalStore):
    def __init__(self, store: ApprovalStore, decisions: dict[str, Decision], notes: set[str]) -> None:
        super().__init__(store.database, store.run)
        self._decisions, self._notes = decisions, notes

    def answer(self, key: str) -> Answer | None:
        if (past := self._decisions.get(key)) is None:
            return None
        self._notes.add(f"The approval {past.node!r} was given the past run's answers, without any edit.")
        return Answer(past.approved, past.note, None)  # an edit would hide how the drafts differ


def with_past_answers(run: Run, workflow: str, decisions: dict[str, Decision], notes: set[str]) -> Run:
    """An approval that was never given still ends the run, since its draft is then what there is to compare."""
    given = {one.node for one in decisions.values() if one.approved}
    if not given:
        return run
    if _runs_code(run.repo, workflow):
        notes.add("No approval was given again, as the workflow has code that could act on it.")
        return run
    store = _RecordedApprovals(run.services.approvals, {k: v for k, v in decisions.items() if v.node in given}, notes)
    return replace(run, services=replace(run.services, approvals=store))


def _runs_code(repo: Repo, workflow: str) -> bool:
    nodes = (node for member in family(repo, repo.workflow(workflow)) for node in member.nodes.values())
    return any(node.type not in _HARMLESS or (isinstance(node, Grader) and node.checks.python) for node in nodes)
