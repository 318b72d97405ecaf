import pytest

from runner.core.times import iso, parse_duration, parse_time, spell_duration


@pytest.mark.parametrize(("text", "seconds"), [("0s", 0), ("15m", 900), ("1h30m", 5400), ("2d", 172800)])
def test_durations(text, seconds):
    assert (parse_duration(text), spell_duration(seconds)) == (seconds, text)


def test_a_duration_may_end_in_the_line_break_that_the_schema_lets_through():
    assert parse_duration("5m\n") == 300


@pytest.mark.parametrize("text", ["", "5", "1.5h", "-1m", "5 m", "1w", "5mx"])
def test_what_is_not_a_duration_is_refused(text):
    with pytest.raises(ValueError, match="not a duration"):
        parse_duration(text)


@pytest.mark.parametrize("text", ["2028-02-29", "2028-02-29T00:00:00.9Z", "2028-02-29 05:30+05:30"])
def test_times_become_utc(text):
    assert iso(parse_time(text)) == "2028-02-29T00:00:00Z"
