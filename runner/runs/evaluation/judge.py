"""The judge is a grader in a workflow of its own, so it is priced, budgeted and validated as any other."""

from pathlib import Path
from typing import NamedTuple

from runner.base.values import Value, as_text
from runner.engine.prompts import as_data
from runner.runs.evaluation.bench import Bench
from runner.spec.document import Document
from runner.spec.repo import Repo
from runner.spec.workflow import Workflow

JUDGE = "eval-judge"
"""Its node, as a script and the ledger call it."""


class Verdict(NamedTuple):
    fault: str | None
    cost_usd: float | None


class _Court(Repo):
    """The repo's settings, with the judge as its only workflow."""

    def __init__(self, root: Path, criteria: str) -> None:
        super().__init__(root)
        self._criteria = criteria

    def workflow(self, name: str) -> Workflow:
        nodes = {
            "case": {"type": "input"},
            JUDGE: {"type": "grader", "criteria": self._criteria, "prompt": "{{ value }}"},
            "right": {"type": "output", "text": "Right."},
            "wrong": {"type": "output", "text": "Wrong."},
        }
        edges = [f"case -> {JUDGE}", f"{JUDGE}.pass -> right", f"{JUDGE}.revise -> wrong"]
        return Workflow.of(name, Document(self.root / name, "", {"nodes": nodes, "edges": edges}))


def judge(bench: Bench, repo: Repo, name: str, model: str | None, criteria: str, asked: Value, answer: str) -> Verdict:
    shown = f"The request:\n{as_data(as_text(asked))}\n\nThe candidate:\n{as_data(answer)}"
    record = bench.run(_Court(repo.root, criteria), f"{name}.eval", {"text": shown}, model)
    if record.status != "succeeded":  # with a warning, it may have seen only a part of the answer
        why = record.error.message if record.error else " ".join(warning.message for warning in record.warnings)
        return Verdict(f"The judge gave no verdict. {why}".strip(), record.cost_usd)
    if record.output == "right":
        return Verdict(None, record.cost_usd)
    # `revise` carries the candidate, then the note.
    note = as_text(record.outputs[JUDGE]).partition("</data>\n\nNote: ")[2]
    return Verdict(f"The judge failed it: {note}", record.cost_usd)
