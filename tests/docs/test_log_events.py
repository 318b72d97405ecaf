"""docs/daemon.md lists every event that is logged."""

import ast
import re

from tests.docs.manual import ROOT, read, table_rows


def documented():
    """`run.started`, `.resumed` names two."""
    for names, _ in table_rows(read("docs/daemon.md").partition("## The log")[2]):
        subject = None
        for given, what in re.findall(r"`(\w*)\.(\w+)`", names):
            subject = given or subject
            yield f"{subject}.{what}"


def logged():
    for file in ROOT.glob("runner/**/*.py"):
        source = file.read_text()
        for call in ast.walk(ast.parse(source)) if "events." in source else ():
            if isinstance(call, ast.Call) and re.fullmatch(r"events\.(info|warning|error)", ast.unparse(call.func)):
                yield from re.findall(r"'(\w+\.\w+)'", ast.unparse(call.args[0]))


def test_every_event_is_listed():
    events = set(logged())
    assert {"run.finished", "alert.sent", "delivery.sent"} <= events <= set(documented())
