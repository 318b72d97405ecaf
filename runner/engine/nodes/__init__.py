"""What each node kind does: a file of the kind's name, with `run(node, visit) -> Outcome`."""

import importlib
from collections.abc import Callable

from runner.base.steps import Outcome
from runner.engine.run import Visit
from runner.kinds.node import Node


def behaviour(node: Node) -> Callable[[Node, Visit], Outcome]:
    """Imported on first use, so that a run loads only what its kinds need."""
    run: Callable[[Node, Visit], Outcome] = importlib.import_module(f"{__name__}.{node.type}").run
    return run
