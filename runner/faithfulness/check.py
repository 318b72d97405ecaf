from runner.content.values import shorten
from runner.engine.context import Visit
from runner.faithfulness import classifier, judge
from runner.faithfulness.facts import MOST_REASONS, missing_facts
from runner.faithfulness.passages import Passages, statements
from runner.kinds.faithfulness import Check

_LONGEST_TEXT = 12_000
"""Limit: A text that is checked by entailment may have {} characters. A longer one fails the check.

For a model to judge, in characters. It leaves the rest of one call for the source.
"""


def unsupported(check: Check, summary: str, source: str, visit: Visit) -> list[str]:
    """Why the summary fails, each reason a sentence to revise by. Empty if it passes.

    Raises `RunError` if a model that the check needs cannot be had.
    """
    if (reasons := missing_facts(summary, source)) or not (check.entailment or check.uses_classifier):
        return reasons
    claims = [claim for claim in dict.fromkeys(statements(summary)) if not claim.startswith("#")]
    if not claims:
        return []
    if sum(map(len, claims)) > _LONGEST_TEXT:
        return [f"It is too long to be checked, so cut it to {_LONGEST_TEXT:,} characters."]
    if check.entailment:
        doubted = judge.doubted(check.entailment, claims, Passages(source), visit)
    else:
        doubted = dict.fromkeys(classifier.doubted(claims, Passages(source), visit), "")
    return [_reason(claim, why) for claim, why in doubted.items()][:MOST_REASONS]


def _reason(claim: str, why: str) -> str:
    because = f" ({why.rstrip('.')})" if why else ""
    return f'The source does not support "{shorten(claim, 300).rstrip(".")}"{because}.'
