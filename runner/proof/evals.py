"""The head's eval set on both sides, so that the two scores are of the same cases."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from runner.content.values import Value
from runner.core.errors import CronographError
from runner.engine.context import Run
from runner.evals.eval_runs import without_a_past
from runner.evals.given_sources import GivenSources
from runner.evals.grading import grade
from runner.language.evals import Eval
from runner.language.repo import Repo
from runner.lint.open_case_file import open_case_file
from runner.lint.preflight import require_clean
from runner.proof.model import EvalProof, Score
from runner.proof.past_runs import Hide, by_side, why_not_run
from runner.proof.trials import Shared, Tree, Trials
from runner.records.run import RunRecord
from runner.runs.admission import chosen_model
from runner.runs.pin import Pin


class _OutOfMoney(Exception):
    """A score of some of the cases would pass for a score of all."""


@dataclass
class _Runner:
    trials: Trials
    pin: Pin
    shared: Shared
    moment: datetime
    notes: set[str] = field(default_factory=set)
    sources: GivenSources | None = None

    def with_sources(self, sources: GivenSources | None) -> "_Runner":
        return replace(self, sources=sources)

    def run(self, repo: Repo, name: str, given: Mapping[str, Value], model: str | None) -> RunRecord:
        columns = {"trigger": "eval", "model": model, "due": self.moment, **self.pin.columns()}
        trial = self.trials.run(repo, name, given, self.shared, self.notes, self._stand_in, **columns)
        if trial.out_of_money:
            raise _OutOfMoney
        if error := trial.record.error:
            self.notes.add(f"A run failed: {error.message}")
        return trial.record

    def _stand_in(self, run: Run) -> Run:
        return replace(without_a_past(run, self.sources), facts=run.facts | {"id": "eval", "commit": ""})


def score_both(trials: Trials, base: Tree, head: Tree, name: str, moment: datetime, hide: Hide) -> EvalProof:
    try:
        file = open_case_file(head.repo, name, Eval)
    except CronographError as error:
        failed = Score(status="failed", error=hide(why_not_run(error)))
        return EvalProof(workflow=name, cases=0, base=Score(status="absent"), head=failed)
    shared = Shared()

    def score(tree: Tree) -> tuple[Score, dict[str, bool], set[str]]:
        if name not in tree.repo.workflow_paths:
            return Score(status="absent"), {}, set()
        runner, before, right = _Runner(trials, tree.pin, shared, moment), trials.paid_usd, {}
        try:
            require_clean(tree.repo, workflows=[name])
            # One judge for both, or a change of the default model would change the measure with what it measures.
            graded = grade(runner, tree.repo, file, chosen_model(tree.repo, None), judged_in=head.repo)
            right = {case.name: not case.faults for case in graded}
            result = Score(status="graded", right=sum(right.values()))
        except _OutOfMoney:
            result = Score(status="left_out")
        except CronographError as error:
            result = Score(status="failed", error=hide(why_not_run(error)))
        return replace(result, paid_usd=round(trials.paid_usd - before, 12)), right, runner.notes

    # The head first: if there is money for one score, it is the one that says more.
    (new, now, new_notes), (old, was, old_notes) = score(head), score(base)
    both = [case for case in now if case in was]
    return EvalProof(
        workflow=name,
        cases=len(file.cases),
        base=old,
        head=new,
        fixed=tuple(hide(case) for case in both if now[case] and not was[case]),
        broken=tuple(hide(case) for case in both if was[case] and not now[case]),
        notes=by_side(old_notes, new_notes, hide),
    )
