import pytest

from runner.content.items import make_item
from runner.core.errors import RunError
from runner.language.templates import NotRun, evaluate, render, render_text, render_with_secrets

VARIABLES = {
    "value": {"items": [1, 2], "ok": True, "none": None, "name": "Åse"},
    "inputs": {"text": "{{ 7 * 7 }} ${PLANTED}"},
    "nodes": {"my-node": [make_item(id="1", title="A", source="s", url="https://example.com/a")], "idle": NotRun()},
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ value.items }}", [1, 2]),
        (" {{- value.ok -}}\n", True),
        ("{{ value.none }}", None),
        ("{{ value.items | map('string') }}", ["1", "2"]),
        ("{{ {'a': {'b': 1}} }}", {"a": {"b": 1}}),
        ("{{ '007' }}", "007"),
        ("{{ 1 }}{{ 2 }}", "12"),
        ("{{ 1 }} and }}", "1 and }}"),
        ("{{ 'x' if false }}", ""),
        ({"a": ["{{ 1 + 1 }}", 3]}, {"a": [2, 3]}),
    ],
)
def test_exactly_one_expression_keeps_its_type(source, expected):
    result = render(source, VARIABLES)
    assert (result, type(result)) == (expected, type(expected))


def test_values_print_as_they_do_on_a_port():
    text = render_text("{{ value }} {{ value.ok }} {{ nodes['my-node'] }}", VARIABLES)
    assert text == '{"items": [1, 2], "ok": true, "none": null, "name": "Åse"} true 1. [A](https://example.com/a)'


@pytest.mark.parametrize("part", ["", ".score", ".title", ".a.count[0]", "['a']", ".strip()", ".get('a')", "|upper"])
def test_a_node_that_did_not_run_is_empty_in_every_part(part):
    assert render_text(f"<{{{{ nodes.idle{part} }}}}>", VARIABLES) == "<>"
    assert not evaluate(f"nodes.idle{part}", VARIABLES)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("vlaue", "'vlaue' is undefined"),
        ("value.nmae", "no attribute 'nmae'"),
        ("[value.nmae]", "no attribute 'nmae'"),
        ("value.keys", "no key 'keys'"),
        ("1 / 0", "division by zero"),
        ("value.__class__", "unsafe"),
        ("nodes.idle.__class__", "unsafe"),
        ("value.items.append(3)", "unsafe"),
        ("'{0.__class__.__name__}'.format(value)", "unsafe"),
    ],
)
@pytest.mark.parametrize("form", ["{{ %s }}", "Say {{ %s }}"])
def test_unknown_and_unsafe_names_are_errors(expression, reason, form):
    with pytest.raises(RunError, match=reason) as raised:
        render(form % expression, VARIABLES)
    assert raised.value.kind == "template"


def test_neither_data_nor_a_secret_is_rendered(monkeypatch):
    monkeypatch.setenv("PLANTED", "a planted value")
    monkeypatch.setenv("KEY", "{{ 1 }}${PLANTED}")
    assert render("{{ inputs.text }}", VARIABLES) == "{{ 7 * 7 }} ${PLANTED}"
    assert render_with_secrets("${KEY}/{{ inputs.text }}", VARIABLES) == "{{ 1 }}${PLANTED}/{{ 7 * 7 }} ${PLANTED}"


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("item | link", r"[A \[b\] \<i>](https://example.com/a%20%28b%29)"),
        ("'*A*' | link(item.url)", r"[\*A\*](https://example.com/a%20%28b%29)"),
        ("'A' | link(none)", "A"),
        ("'A' | link('javascript:alert(1)')", "A"),
        ("'# A\\n[b](c)' | plain", r"\# A \[b\](c)"),
        ("none | plain", ""),
        ("skipped | link ~ skipped.title | plain", ""),
        ("0.0035 | dollars", "$0.0035"),
        ("1234.5 | dollars", "$1,234.50"),
        ("-2 | dollars", "-$2.00"),
        ("none | dollars", "unknown"),
    ],
)
def test_filters_write_markdown_that_shows_the_text(expression, printed):
    item = {"title": "A [b] <i>", "url": "https://example.com/a (b)"}
    assert render_text(f"{{{{ {expression} }}}}", {"item": item, "skipped": NotRun()}) == printed


@pytest.mark.parametrize("expression", ["'A' | link", "[1] | link('x')", "'3' | dollars", "missing | plain"])
def test_a_filter_refuses_what_it_cannot_print(expression):
    with pytest.raises(RunError):
        render_text(f"{{{{ {expression} }}}}", {})
