import pytest

from runner.mcp_server.bounds import MOST_CHARACTERS, as_json, bounded


def test_a_small_result_is_whole():
    assert bounded({"answer": "x" * 45_000}) == {"answer": "x" * 45_000}


def _nested(depth):
    return {f"key{number}": _nested(depth - 1) for number in range(20)} if depth else "x"


@pytest.mark.parametrize("large", ["x" * 10**6, ["word " * 100] * 2000, {"k" * 10**5: 1}, _nested(3)], ids=type)
def test_a_large_one_fits_and_says_that_it_was_cut(large):
    cut = bounded({"id": "abc", "large": large})
    assert len(as_json(cut)) <= MOST_CHARACTERS
    assert (cut["id"], type(cut["large"])) == ("abc", type(large)) and "too long" in cut["truncated"]


def test_half_a_surrogate_pair_is_replaced():
    assert as_json({"answer": "a\ud800"}) == '{"answer":"a?"}'
