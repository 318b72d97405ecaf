"""Asks a small local model whether a source entails each sentence.

A sentence is read beside the few passages that share most words with it, and passes if any of them entails it.
"""

import math
from collections.abc import Iterator

from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.faithfulness.passages import Passages
from runner.faithfulness.prose import language_of
from runner.inference.catalog import MODELS
from runner.inference.encoder import Encoder
from runner.kinds.faithfulness import CLASSIFIER

_THRESHOLD = 0.1
"""It is low because the model calls much that is only reworded "neutral". See docs/explanation/measurements.md."""
_ENTAILMENT = 1
"""The place of that label among the model's three."""
_ROOM = 1400


def doubted(claims: list[str], source: Passages, visit: Visit) -> list[str]:
    def report(label: str, done: int, total: int | None) -> None:
        Deadline(cancelled=visit.deadline.cancelled).check()
        visit.run.services.progress.transfer(label, done, total)

    model = visit.run.services.load_model(MODELS[CLASSIFIER], report, visit.deadline)
    if language_of(" ".join(source.sentences[:50])) not in ("en", None):
        visit.warn("The `entailment` check knows only English. For other languages, use `{entailment: MODEL}`.")
    return [claim for claim in claims if not is_entailed(model, claim, source, visit.deadline)]


def is_entailed(model: Encoder, claim: str, source: Passages, deadline: Deadline) -> bool:
    return claim in source.sentences or any(score >= _THRESHOLD for score in scores(model, claim, source, deadline))


def scores(model: Encoder, claim: str, source: Passages, deadline: Deadline) -> Iterator[float]:
    """The model learnt from single sentences, so it gets the closest one first, and then more and more around it."""
    if not (closest := source.closest(claim, 5)):
        return
    best = closest[0]
    choices = ([best], closest[:2], [best, best - 1, best + 1, 0], [*closest, 0])
    for passage in dict.fromkeys(source.text(places, _ROOM) for places in choices):
        for _, (logits,) in model.run([(passage, claim)], deadline):
            yield 1 / sum(math.exp(logit - logits[_ENTAILMENT]) for logit in logits)
