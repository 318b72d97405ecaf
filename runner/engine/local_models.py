"""How a node gets one of the small models that run on this machine."""

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.inference.catalog import MODELS
from runner.inference.encoder import Encoder


def local_model(visit: Visit, name: str, otherwise: str) -> Encoder | None:
    """None if it cannot be had. The run then has a warning that ends with `otherwise`: what the node does without it.

    A download may take half of the time that is left, so that the run can still answer.
    """
    services, model = visit.run.services, MODELS[name]

    def report(label: str, done: int, total: int | None) -> None:
        Deadline(cancelled=visit.deadline.cancelled).check()
        services.progress.transfer(label, done, total)

    try:
        return services.load_model(model, report, visit.deadline.within(visit.deadline.remaining / 2, "The download"))
    except RunError as error:
        if error.kind != "model":
            raise
        visit.warn(f"{error} {otherwise}")
        return None
