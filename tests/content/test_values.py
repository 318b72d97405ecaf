import pytest

from runner.content.items import canonical_url, make_item
from runner.content.values import as_text, dollars


def test_items_print_as_a_numbered_list_with_their_result_or_else_their_text():
    first = make_item(id="1", title="A [draft]", source="s", url="https://example.com/a_(b)", text="# Not\n*markup*")
    second = make_item(id="2", title="B", source="s", text="Unused") | {"result": "**Bold**\n\nMore"}
    assert as_text([first, second]) == (
        "1. [A \\[draft\\]](https://example.com/a_%28b%29)\n   \\# Not\n   \\*markup\\*\n\n2. B\n   **Bold**\n\n   More"
    )


def test_urls_compare_without_fragment_and_tracking():
    assert canonical_url("HTTPS://Example.com?UTM_source=a&id=7&fbclid=b#top") == "https://example.com/?id=7"
    assert canonical_url("http://[broken") == "http://[broken"


@pytest.mark.parametrize(
    ("amount", "shown"),
    [
        (None, "unknown"),
        (0, "$0.00"),
        (0.00045, "$0.00045"),
        (0.5, "$0.50"),
        (1234.5, "$1,234.50"),
        (2e-7, "$0.0000002"),
    ],
)
def test_a_small_cost_does_not_read_as_free(amount, shown):
    assert dollars(amount) == shown
