import pytest

from runner.language import prices
from runner.language.prices import Model
from runner.lint import priced

INDEXED, UNLISTED = Model("anthropic", "claude-haiku-4-5"), Model("anthropic", "not-on-the-list")
LISTED = Model("anthropic", "claude-haiku-4-5-20990101")  # the list matches it by its start


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The models that the price list is asked about, as if each question came from a new process."""
    models, highest_cost = [], prices.highest_cost
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(priced, "_is_listed", priced._is_listed.__wrapped__)
    monkeypatch.setattr(priced, "_indexed", priced._indexed.__wrapped__)
    monkeypatch.setattr(
        prices, "highest_cost", lambda model, *sizes: models.append(model) or highest_cost(model, *sizes)
    )
    return models


def test_the_index_answers_only_for_the_price_list_that_it_was_made_from(asked, monkeypatch):
    assert (priced.has_price(INDEXED), asked) == (True, [])
    monkeypatch.setattr(priced, "price_list_checksum", lambda: "another")
    assert (priced.has_price(INDEXED), asked) == (True, [INDEXED])


def test_only_a_yes_is_kept(asked):
    assert [priced.has_price(model) for model in (LISTED, UNLISTED) * 2] == [True, False] * 2
    assert asked == [LISTED, UNLISTED, UNLISTED]


def test_a_cache_folder_that_cannot_be_written_changes_no_answer(asked, tmp_path):
    for name in ("cache", "Library"):
        (tmp_path / name).write_text("A file is in the way.")
    assert [priced.has_price(model) for model in (LISTED, LISTED, UNLISTED)] == [True, True, False]
    assert asked == [LISTED, LISTED, UNLISTED]
