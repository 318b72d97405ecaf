"""JUnit XML, as CI servers read it."""

from collections.abc import Sequence
from xml.etree import ElementTree

from runner.content.text import printable
from runner.testing.results import Suite


def junit(suites: Sequence[Suite]) -> str:
    root = ElementTree.Element("testsuites", {"name": "cronograph", **_totals(suites)})
    for suite in suites:
        group = ElementTree.SubElement(root, "testsuite", {"name": suite.workflow, **_totals([suite])})
        where = {"classname": suite.workflow, "file": suite.path}
        if suite.error:
            _add(ElementTree.SubElement(group, "testcase", {"name": suite.path, **where}), "error", suite.error)
        for case in suite.cases:
            facts = {"name": case.name, **where, "line": str(case.line), "time": f"{case.seconds:.3f}"}
            element = ElementTree.SubElement(group, "testcase", facts)
            if case.failures:
                _add(element, "failure", suite.describe(case.failures))
            if case.warnings:
                ElementTree.SubElement(element, "system-out").text = suite.describe(case.warnings)
        if suite.untaken_ports:
            ElementTree.SubElement(group, "system-out").text = f"No test takes {', '.join(suite.untaken_ports)}."
    ElementTree.indent(root)
    text = printable(ElementTree.tostring(root, encoding="unicode"))  # XML cannot hold a control, even escaped
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _add(case: ElementTree.Element, tag: str, text: str) -> None:
    ElementTree.SubElement(case, tag, message=text.partition("\n")[0]).text = text


def _totals(suites: Sequence[Suite]) -> dict[str, str]:
    cases = [case for suite in suites for case in suite.cases]
    errors = sum(suite.error is not None for suite in suites)
    return {
        "tests": str(len(cases) + errors),
        "failures": str(sum(bool(case.failures) for case in cases)),
        "errors": str(errors),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
