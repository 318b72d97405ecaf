import pytest

from runner.core.times import iso
from runner.sources.dates import read_date


@pytest.mark.parametrize(
    "written",
    [
        "2027-02-04T14:00:00Z",
        "2027-02-04 14:00:00 UTC",
        "2027/02/04 14:00",
        "Thu, 04 Feb 2027 09:00:00 EST",
        "Thu, 4 Feb 27 16:00 CEST",
        "Do, 04 Feb 2027 15:00:00 +0100",
        "Thu, Feb 4 2027 02:00:00 PM",
        "Thursday, February 4, 2027 15:00 GMT+01:00",
        "04.02.2027 14:00",
        "jeu., 4 févr. 2027 15:00:00 +0100",
        "4 de febrero de 2027 14:00",
        "Чт, 4 февраля 2027 17:00:00 +0300",
        "2027年2月4日 14:00",
        "1801749600",
        "1801749600000",
    ],
)
def test_ways_to_write_one_moment(written):
    assert iso(read_date(written)) == "2027-02-04T14:00:00Z"


@pytest.mark.parametrize(
    "written",
    [
        None,
        "",
        "yesterday",
        "12",
        "Monday 10:00",
        "01/02/2027",
        "31 Feb 2027",
        "2027-13-01",
        "4 Okt",
        "0001-01-01T00:00:00+01:00",
        "9" * 50,
    ],
)
def test_what_names_no_single_day_is_no_date(written):
    assert read_date(written) is None
