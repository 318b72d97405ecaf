"""Lints the tests and the eval beside a workflow."""

from runner.kinds.fields import KeyPath
from runner.lint.applying import MOST_PER_RULE, breaches, without_cascade
from runner.lint.context import Context
from runner.lint.locating import Breach
from runner.lint.rules import pattern, unknown_model
from runner.spec.evals import Eval
from runner.spec.tests import Tests
from runner.spec.workflow import Workflow

KINDS: dict[str, type[Tests] | type[Eval]] = {"tests": Tests, "eval": Eval}
_RULE_OF_KEY = {"inputs": "inputs", "tools": "unknown-tool", "sql": "unknown-tool"}


def check(file: Tests | Eval, workflow: Workflow | None, context: Context) -> list[Breach]:
    """`workflow` is None if it, or one that it mounts, has an error."""
    problems = file.check_against(workflow, context.repo) if workflow else ()
    against = [Breach(_rule(problem.at), problem) for problem, _ in zip(problems, range(MOST_PER_RULE), strict=False)]
    return without_cascade(against + breaches((pattern, unknown_model), file, context))


def _rule(at: KeyPath) -> str:
    key = next(step for step in at if isinstance(step, str) and step not in ("cases", "then"))
    return _RULE_OF_KEY.get(key, "unknown-node")
