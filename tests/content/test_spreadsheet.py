import pytest

from runner.content.spreadsheet import number_cell, text_cell

FORMULAS = ["=1+1", "+a", "-a", "@sum(a1)", " =a", "\ta", "#N/A", "'a"]
NUMBERS = ["007", "1e5", "1,000.5", "50%", "$5", "(5)", "2027-01", "1/2", "mar-1", "SEPT2", "9:30 am", "TRUE"]


@pytest.mark.parametrize("text", FORMULAS + NUMBERS)
def test_what_a_spreadsheet_would_convert_is_marked(text):
    assert text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["data", "digest.api", "team-1", "may", "e2e", "3f9a1c", "openai:gpt-4o", "a; b", ""])
def test_a_plain_name_stays_as_it_is(text):
    assert text_cell(text) == text


def test_no_formula_starts_after_a_semicolon():
    assert text_cell("a;=1+1") == "a;'=1+1"


def test_numbers_have_no_exponent():
    assert list(map(number_cell, (4.5e-7, 1000, 0, None))) == ["0.00000045", "1000", "0", ""]
