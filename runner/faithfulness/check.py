from runner.engine.context import Visit
from runner.faithfulness.facts import missing_facts
from runner.kinds.faithfulness import Check


def unsupported(check: Check, summary: str, source: str, visit: Visit) -> list[str]:
    """Why the summary fails, each reason a sentence to revise by. Empty if it passes."""
    if check.entailment or check.uses_classifier:
        raise NotImplementedError("entailment")
    return missing_facts(summary, source)
