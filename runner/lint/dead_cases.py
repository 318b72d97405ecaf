"""Finds the cases that can never be the first true one, by trying a value from each range that they tell apart."""

import itertools
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import nodes

from runner.kinds.data_types import DataType, kind_of
from runner.lint.template_types import Variables, constants, type_of_expression

_MOST_TRIES = 20_000
_ORDERS = {"gt": operator.gt, "gteq": operator.ge, "lt": operator.lt, "lteq": operator.le}
_OTHER = object()
_Test = Callable[[Mapping[str, Any]], bool]


def never_taken(cases: Mapping[str, nodes.Node], variables: Variables) -> dict[str, list[str]]:
    """Each such case, with the earlier ones that are taken in its place."""
    subjects = _Subjects(variables)
    try:
        tests = {name: subjects.test(tree) for name, tree in cases.items()}
    except (RecursionError, OverflowError):
        return {}
    if math.prod(len(one) + 1 for one in subjects.compared.values()) * len(tests) > _MOST_TRIES:
        return {}
    samples = {key: subjects.samples(key) for key in subjects.compared}
    if not 0 < math.prod(map(len, samples.values())) * len(tests) <= _MOST_TRIES:
        return {}
    taken: set[str] = set()
    instead: dict[str, set[str]] = {name: set() for name in tests}
    for values in itertools.product(*samples.values()):
        world = dict(zip(samples, values, strict=True))
        true = [name for name, test in tests.items() if test(world)]
        taken.update(true[:1])
        for name in true[1:]:
            instead[name].add(true[0])
    return {name: [other for other in tests if other in instead[name]] for name in tests if name not in taken}


class _Subjects:
    """Whatever the cases compare with constants. Each is taken to vary apart from the others."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._types: dict[str, DataType] = {}
        self.compared: dict[str, list[Any]] = {}

    def test(self, tree: nodes.Node) -> _Test:
        match tree:
            case nodes.Const(value=value):
                return lambda _: bool(value)
            case nodes.Not(node=inner):
                negated = self.test(inner)
                return lambda world: not negated(world)
            case nodes.And(left=left, right=right) | nodes.Or(left=left, right=right):
                both, combine = (self.test(left), self.test(right)), all if isinstance(tree, nodes.And) else any
                return lambda world: combine(side(world) for side in both)
            case nodes.Compare(expr=subject, ops=[nodes.Operand(op=op, expr=other)]):
                wanted = constants(other) if op in ("in", "notin") else None
                if isinstance(other, nodes.Const) and op in ("eq", "ne"):
                    wanted = [other.value]
                if (among := wanted) is not None:
                    key = self._note(subject, among)
                    return lambda world: (world[key] in among) == (op in ("eq", "in"))
                if op in _ORDERS and isinstance(other, nodes.Const) and kind_of(limit := other.value) == "number":
                    key = self._note(subject, [limit])
                    return lambda world: isinstance(world[key], int | float) and _ORDERS[op](world[key], limit)
        key = self._note(tree, [0, ""])
        return lambda world: bool(world[key])

    def _note(self, subject: nodes.Node, values: list[Any]) -> str:
        key = repr(subject)
        key += str(id(subject)) if "'random'" in key else ""
        self._types[key] = type_of_expression(subject, self._variables)
        self.compared[key] = list(dict.fromkeys([*self.compared.get(key, ()), *values]))
        return key

    def samples(self, key: str) -> list[Any]:
        known, compared = self._types[key], self.compared[key]
        if known.sure and known.values is not None:
            return [*known.values, *(value for value in compared if value in (None, ""))]
        low, high = known.bounds if known.sure else (-math.inf, math.inf)
        marks = sorted({one for one in (*compared, low, high) if isinstance(one, int | float) and abs(one) < 1e15})
        between = [(first + second) / 2 for first, second in itertools.pairwise(marks)]
        numbers = [one for one in (*marks, *between, -math.inf, math.inf) if low <= one <= high]
        others = [one for one in compared if not isinstance(one, int | float) or abs(one) >= 1e15]
        return [*numbers, *others, *([] if known.sure and known.only("number") else [_OTHER])]
