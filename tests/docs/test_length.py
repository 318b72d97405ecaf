from tests.docs.manual import WRITTEN, read

MOST_WORDS = 20_000


def test_the_pages_that_are_not_generated_stay_short_enough_to_read():
    words = sum(len(read(page).split()) for page in WRITTEN)
    assert words <= MOST_WORDS, "say fewer things, or move an edge case to the declaration that the reference shows"
