from runner.core.backoff import backoff


def test_the_wait_doubles_up_to_its_limit():
    assert [backoff(failures, 0.5, 3) for failures in (1, 2, 3, 4, 5000)] == [0.5, 1, 2, 3, 3]


def test_a_first_wait_of_zero_or_over_the_limit_is_kept():
    assert [backoff(3, first, 60) for first in (0, 90)] == [0, 90]
