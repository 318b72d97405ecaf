"""The judge is a grader in a workflow of its own, so it is priced, budgeted and validated as any other.

A reader's note reaches it only as data.
"""

from typing import NamedTuple

from runner.content.values import Value, as_text
from runner.evals.eval_runs import Runs
from runner.language.document import Document
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.models.prompts import as_data

JUDGE = "eval-judge"
"""Its node, as a script and the ledger call it."""


class Verdict(NamedTuple):
    fault: str | None
    cost_usd: float | None


class _JudgeRepo(Repo):
    """The repo's settings, with the judge as its only workflow."""

    def __init__(self, repo: Repo, criteria: str) -> None:
        super().__init__(repo.root, repo.environment)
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


def judge(
    eval_runner: Runs, repo: Repo, name: str, model: str | None, criteria: str, asked: Value, answer: str
) -> Verdict:
    shown = f"The request:\n{as_data(as_text(asked))}\n\nThe candidate:\n{as_data(answer)}"
    record = eval_runner.run(_JudgeRepo(repo, criteria), f"{name}.eval", {"text": shown}, model)
    if record.status != "succeeded":  # with a warning, it may have seen only a part of the answer
        why = record.error.message if record.error else " ".join(warning.message for warning in record.warnings)
        return Verdict(f"The judge gave no verdict. {why}".strip(), record.cost_usd)
    if record.output == "right":
        return Verdict(None, record.cost_usd)
    # `revise` carries the candidate, then the note.
    note = as_text(record.outputs[JUDGE]).partition("</data>\n\nNote: ")[2]
    return Verdict(f"The judge failed it: {note}", record.cost_usd)
