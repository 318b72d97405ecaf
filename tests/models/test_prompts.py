import pytest

from runner.models.prompts import without_echo


@pytest.mark.parametrize("reply", ["<data>\nIt reopens.\n</data>", " <DATA>It reopens.</DATA>\n", "It reopens."])
def test_an_echoed_wrapper_is_taken_off(reply):
    assert without_echo(reply) == "It reopens."


@pytest.mark.parametrize(
    "reply", ["Use <data>1</data>", "<data>1</data> and <data>2</data>", "<data>\n<row>1</row>\n</data>", "<data> is"]
)
def test_tags_that_are_part_of_the_reply_stay(reply):
    assert without_echo(reply) == reply
