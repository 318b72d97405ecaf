from pathlib import Path

import pytest

from runner.language.yaml_tree import MAX_DEPTH, TreeBuilder, plain_data

ROOT = Path(__file__).parents[2]


def test_it_reads_the_gallery_as_the_full_reader_does():
    texts = [path.read_text("utf-8") for path in (ROOT / "workflows").rglob("*.yaml")]
    texts.append("{a: [1, 0x1f, 1e3, .inf, no, true, ~, '', '7'], 2: , ? c}")
    read = {text: data for text in texts if (data := plain_data(text)) is not None}
    assert len(read) > len(texts) / 2
    assert repr(list(read.values())) == repr([TreeBuilder(text).document().value for text in read])


@pytest.mark.parametrize(
    "text",
    ["", "a: &x 1", "a: *x", "a: !!str 1", "<<: {a: 1}", "a: 1\na: 2", "[a]: 1", "a: 1\n---\nb: 2", "a: [", "a: \0"],
)
def test_anything_else_is_left_to_the_full_reader(text):
    assert plain_data(text) is None


def test_so_is_a_file_that_may_pass_a_limit():
    assert plain_data("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1)) is None
    assert plain_data("- a\n" * 100_000) is None
