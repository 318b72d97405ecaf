"""Lints the tests and the eval beside a workflow."""

from itertools import islice

from runner.kinds.fields import KeyPath
from runner.language.evals import Eval
from runner.language.tests import Tests
from runner.language.workflow import Workflow
from runner.lint.applying import MOST_PER_RULE, rules_named, violations, without_cascade
from runner.lint.context import Context
from runner.lint.findings import Violation

KINDS: dict[str, type[Tests] | type[Eval]] = {"tests": Tests, "eval": Eval}
_RULE_OF_KEY = {"inputs": "inputs", "tools": "unknown-tool", "sql": "unknown-tool"}


def check(file: Tests | Eval, workflow: Workflow | None, context: Context) -> list[Violation]:
    """`workflow` is None if it, or one that it mounts, has an error."""
    problems = file.check_against(workflow, context.repo) if workflow else ()
    against = [Violation(_rule(problem.at), problem) for problem in islice(problems, MOST_PER_RULE)]
    own = violations(rules_named("pattern", "unknown-model"), file, context)
    return without_cascade(against + own, context.repo.registry)


def _rule(at: KeyPath) -> str:
    key = next(step for step in at if isinstance(step, str) and step not in ("cases", "then"))
    if key == "sources" and len(at) > at.index(key) + 2:  # inside a stand-in, and not its name
        return "schema"
    return _RULE_OF_KEY.get(key, "unknown-node")
