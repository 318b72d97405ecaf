"""Works out the type of a template, and finds the fields and values in it that its variables cannot have."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from jinja2 import nodes

from runner.core.errors import suggest
from runner.kinds.data_types import (
    STRING,
    UNKNOWN,
    DataType,
    either,
    exactly,
    list_type,
    literal,
    mapping_type,
    of_kind,
)
from runner.kinds.fields import is_template
from runner.language.template_names import parsed
from runner.language.templates import unwrap
from runner.lint.type_words import describe, near

_METHODS = {"string": str, "array": list, "object": dict, "number": float, "boolean": int}
_TAKE_UNDEFINED = ("default", "d", "items", "pprint")
_KEEP_ELEMENTS = ("list", "sort", "unique", "select", "reject", "selectattr", "rejectattr")
_GIVE_TEXT = ("upper", "lower", "trim", "title", "capitalize", "join", "string", "tojson", "plain", "link", "dollars")
_TYPE_TESTS = ("string", "mapping", "number", "integer", "float", "sequence", "iterable", "boolean", "none")
_NOT_RUN = exactly("")
ANY_FIELD = "*"
Variables = Mapping[str, DataType]


class Mistake(NamedTuple):
    message: str
    hint: str
    certain: bool
    field: str = ""
    """The one that is missing, if that is the mistake."""


def type_of(written: Any, variables: Variables) -> DataType:
    """Of a value once its strings are rendered."""
    if isinstance(written, dict):
        return mapping_type({key: type_of(inner, variables) for key, inner in written.items()})
    if isinstance(written, list | tuple):
        return list_type(either(type_of(inner, variables) for inner in written))
    if not is_template(written):
        return STRING if isinstance(written, str) else literal(written)
    if not unwrap(written):
        return STRING
    return type_of_expression(tree, variables) if (tree := expression_of(written)) else UNKNOWN


def type_of_expression(tree: nodes.Node, variables: Variables) -> DataType:
    try:
        return replace(_Walk(tree).visit(tree, variables), or_not_run=None)
    except RecursionError:
        return UNKNOWN


def expression_of(source: str) -> nodes.Node | None:
    """None if it is not one expression, which `template` reports."""
    tree = parsed(f"{{{{ {unwrap(source) or source} }}}}")
    parts = [part for output in tree.body for part in output.iter_child_nodes()] if tree else []
    return parts[0] if len(parts) == 1 else None


def mistakes_in(tree: nodes.Node, variables: Variables) -> list[Mistake]:
    try:
        walk = _Walk(tree)
        walk.visit(tree, variables)
        asked = asked_about(tree) if walk.found else set()
    except RecursionError:
        return []
    return [one for one in dict.fromkeys(walk.found) if not (one.field and asked & {one.field, ANY_FIELD})]


def asked_about(tree: nodes.Node) -> set[str]:
    """The fields that it allows to be absent. `ANY_FIELD` if it asks what kind of value it has."""
    found: set[str | None] = set()
    for node in (tree, *tree.find_all(nodes.Expr)):
        match node:
            case nodes.Test(name=name, node=nodes.Name()) if name in _TYPE_TESTS:
                found.add(ANY_FIELD)
            case nodes.Test(name=name, node=subject) if name in (*_TYPE_TESTS, "defined", "undefined"):
                found |= {_key(subject), ANY_FIELD if name in ("string", "mapping") else None}
            case nodes.Filter(name="default" | "d", node=subject):
                found.add(_key(subject))
            case nodes.Compare(expr=nodes.Const(value=str(key)), ops=[nodes.Operand(op="in" | "notin")]):
                found.add(key)
            case nodes.Call(node=nodes.Getattr(attr="get"), args=[nodes.Const(value=str(key)), *_]):
                found.add(key)
    return {key for key in found if key}


def _key(node: nodes.Node | None) -> str | None:
    match node:
        case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))):
            return key
    return None


def spelled(node: nodes.Node | None) -> str:
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Getattr(node=owner, attr=key):
            return f"{spelled(owner)}.{key}"
        case nodes.Getitem(node=owner, arg=nodes.Const(value=key)):
            return f"{spelled(owner)}[{key!r}]"
        case nodes.Filter(node=owner, name=name):
            return f"({spelled(owner)} | {name})"
    return "(...)"


def constants(node: nodes.Node) -> list[Any] | None:
    """The elements of a list that is written out."""
    if isinstance(node, nodes.List | nodes.Tuple) and all(isinstance(one, nodes.Const) for one in node.items):
        return [one.value for one in node.items if isinstance(one, nodes.Const)]
    return None


class _Walk:
    """`certain` says that a part is evaluated whenever the template is, and `lenient` that it may be undefined."""

    def __init__(self, tree: nodes.Node) -> None:
        self.found: list[Mistake] = []
        looped = {id(loop.target) for loop in tree.find_all(nodes.For)}
        stored = (name for name in tree.find_all(nodes.Name) if name.ctx != "load" and id(name) not in looped)
        self._assigned = {name.name for name in stored}

    def visit(self, node: nodes.Node, known: Variables, certain: bool = True, lenient: bool = False) -> DataType:
        match node:
            case nodes.Name(name=name):
                return UNKNOWN if name in self._assigned else known.get(name, UNKNOWN)
            case nodes.Const(value=value):
                return literal(value)
            case nodes.Getattr() | nodes.Getitem():
                return self._part(node, known, certain, lenient)
            case nodes.Filter(node=nodes.Node()):
                return self._filter(node, known, certain)
            case nodes.Compare(expr=left, ops=[nodes.Operand(op=op, expr=right)]):
                self._compare(left, op, right, known, certain)
                return of_kind("boolean")
            case nodes.And(left=left, right=right) | nodes.Or(left=left, right=right):
                before = len(self.found)
                self.visit(left, known, certain)
                self.visit(right, known, False, lenient)
                if isinstance(node, nodes.Or):  # the other side may be all that it needs
                    self.found[before:] = [
                        one if one.field else one._replace(certain=False) for one in self.found[before:]
                    ]
            case nodes.CondExpr(test=test, expr1=first, expr2=second):
                self.visit(test, known, certain)
                return either(self.visit(one, known, False, lenient) if one else UNKNOWN for one in (first, second))
            case nodes.If(test=test):
                self.visit(test, known, certain)
                self._all(node.iter_child_nodes(exclude=("test",)), known, False)
            case nodes.For(target=target, iter=over, test=test):
                listed = _if_it_ran(self.visit(over, known, certain))
                each = listed.each if listed.only("array", "null") and not node.recursive else UNKNOWN
                inside = {**known, target.name: each} if isinstance(target, nodes.Name) else known
                self._all([test] if test else [], inside, certain)
                self._all(node.body, inside, certain and not test)
                self._all(node.else_, known, False)
            case nodes.Dict(items=pairs):
                fields = {_literal(pair.key): self.visit(pair.value, known, False, lenient) for pair in pairs}
                return UNKNOWN if "" in fields else mapping_type(fields)
            case nodes.List(items=elements):
                return list_type(either([self.visit(one, known, False, lenient) for one in elements]))
            case nodes.Call(node=called):
                self.visit(called, known, certain)
                self._all(node.iter_child_nodes(exclude=("node",)), known, False, True)
            case nodes.Test() | nodes.Assign() | nodes.With():
                self._all(node.iter_child_nodes(), known, certain, True)
            case nodes.Template() | nodes.Output() | nodes.Not() | nodes.BinExpr() | nodes.Concat():
                self._all(node.iter_child_nodes(), known, certain)
            case _:
                self._all(node.iter_child_nodes(), known, False)
        return UNKNOWN

    def _all(self, parts: Iterable[nodes.Node], known: Variables, certain: bool, lenient: bool = False) -> None:
        for part in parts:
            self.visit(part, known, certain, lenient)

    def _part(self, node: nodes.Getattr | nodes.Getitem, known: Variables, certain: bool, lenient: bool) -> DataType:
        owner, name = _if_it_ran(self.visit(node.node, known, certain)), spelled(node.node)
        if (key := _key(node)) is not None:
            # `template` reports an input or a node that is not there.
            found = self._field(owner, key, f"`{name}`", certain, lenient or name in ("inputs", "nodes"))
        else:
            assert isinstance(node, nodes.Getitem)
            self.visit(node.arg, known, certain)
            found = UNKNOWN
            if owner.only("array") and isinstance(node.arg, nodes.Const | nodes.Slice):
                found = owner.each if isinstance(node.arg, nodes.Const) else list_type(owner.each)
        if not spelled(node).startswith(("nodes.", "nodes[")):
            return found
        return replace(either([found, _NOT_RUN]), or_not_run=found)

    def _field(self, owner: DataType, key: str, name: str, certain: bool, lenient: bool) -> DataType:
        is_mapping = "object" in owner.kinds
        if is_mapping and key in owner.fields:
            return owner.part(owner.fields[key])
        if lenient or key in owner.required or any(hasattr(_METHODS.get(kind), key) for kind in owner.kinds):
            return UNKNOWN
        certain = certain and owner.sure
        if not is_mapping:
            hint = "To give an agent's reply fields, give it an `output_schema`."
            if "array" in owner.kinds:
                hint = "Pick an element first, as with `[0]`, or loop over the list."
            self.found.append(Mistake(f"{name} is {describe(owner)}, so it has no field {key!r}.", hint, certain, key))
        elif owner.closed:
            hint = suggest(key, owner.fields, "fields")
            self.found.append(Mistake(f"{name} has no field {key!r}.", hint, certain, key))
        elif owner.listed and (meant := near(key, owner.fields)):
            message = f"The schema of {name} does not list a field {key!r}."
            self.found.append(Mistake(message, f"Did you mean {meant!r}?", False, key))
        return UNKNOWN

    def _filter(self, node: nodes.Filter, known: Variables, certain: bool) -> DataType:
        assert node.node
        given = self.visit(node.node, known, certain, node.name in _TAKE_UNDEFINED)
        self._all(node.iter_child_nodes(exclude=("node",)), known, False, True)
        if (given := _if_it_ran(given)).only("array", "null"):
            named = {str(one.key): one.value for one in node.kwargs}
            by_field = node.name in ("selectattr", "rejectattr") and len(node.args) == 1
            key = _literal(node.args[0] if by_field else named.get("attribute"))
            if key.isidentifier() and "default" not in named:
                self._field(given.each, key, f"An element of `{spelled(node.node)}`", False, False)
            if node.name in _KEEP_ELEMENTS:
                return list_type(given.each)
            if node.name in ("first", "last"):
                return given.each
        return STRING if node.name in _GIVE_TEXT else of_kind("number") if node.name == "length" else UNKNOWN

    def _compare(self, left: nodes.Node, op: str, right: nodes.Node, known: Variables, certain: bool) -> None:
        if isinstance(left, nodes.Const) and op in ("eq", "ne"):
            left, right = right, left
        subject, other = self.visit(left, known, certain), self.visit(right, known, certain)
        name, wanted = f"`{spelled(left)}`", constants(right) if op in ("in", "notin") else None
        if op in ("eq", "ne") and isinstance(right, nodes.Const):
            wanted = [right.value]
        elif op in ("in", "notin") and isinstance(left, nodes.Const) and other.only("array"):
            name, subject, wanted = f"An element of `{spelled(right)}`", other.each, [left.value]
        if subject.values is None or (isinstance(left, nodes.Const) and not name.startswith("An")):
            return
        # A test for null or for empty text is only cautious.
        lacking = [value for value in wanted or () if value not in (*subject.values, None, "")]
        for value in lacking:
            hint = suggest(str(value), [str(one) for one in subject.values if one != ""], "values")
            sure = certain and subject.sure and not subject.is_literal and lacking == wanted
            self.found.append(Mistake(f"{name} is never {value!r}.", hint, sure))


def _if_it_ran(given: DataType) -> DataType:
    return given.or_not_run or given


def _literal(node: nodes.Node | None) -> str:
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else ""
