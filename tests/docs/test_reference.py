"""Nothing that the reference is made from is left undescribed."""

import re

import pytest

from runner.daemon.log_events import EVENTS
from scripts.reference import PAGE_WRITERS
from scripts.reference.log_events import logged
from tests.docs.manual import PAGES, WRITTEN, read, table_rows

GENERATED = [page for page in PAGES if page not in WRITTEN]


def undescribed(text):
    """Rows with an empty meaning, and headings with nothing under them."""
    found = re.findall(r"(?m)^(#+) (.*)\n+(?!\1#)(?=#|\Z)", re.sub(r"(?s)```.*?```", "code", text))
    names = [title for _, title in found]
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        heads = [head.strip() for head in table.partition("\n")[0].strip("|").split("|")]
        for column in (heads.index(head) for head in ("Meaning", "What it does") if head in heads):
            names += [row[0] for row in table_rows(table) if not row[column]]
    return names


@pytest.mark.parametrize("page", GENERATED)
def test_every_entry_has_a_description(page):
    assert undescribed(read(page)) == []


def test_a_missing_description_is_found():
    text = "# A\n\n## B\n\n## C\n\n| Field | Meaning |\n|---|---|\n| d | |\n| e | Text. |\n\n### F\n"
    assert undescribed(text) == ["B", "F", "d"]


def test_no_page_in_the_reference_is_written_by_hand():
    assert sorted(f"docs/reference/{name}.md" for name in PAGE_WRITERS) == GENERATED


def test_the_log_events_that_are_described_are_those_that_are_logged():
    assert set(EVENTS) ^ set(logged()) == {"library.message"}  # the log's formatter gives that name
