import pytest

from runner.nodes.guard.spec import ENTITIES
from runner.security.personal_data import matched_texts, without

ALL = dict.fromkeys(ENTITIES)


@pytest.mark.parametrize(
    ("entity", "found"),
    [
        ("email", "kim.o'neil+x@mail.example.co.uk"),
        ("email", "åse@blåbær.no"),
        ("credit_card", "4111 1111 1111 1111"),
        ("credit_card", "5555-5555-5555-4444"),
        ("credit_card", "3782 822463 10005"),
        ("credit_card", "4222222222222"),
        ("credit_card", "４１１１１１１１１１１１１１１１"),
        ("phone", "+1 (415) 555-0132"),
        ("phone", "(415) 555-0132"),
        ("phone", "415.555.0132"),
        ("phone", "415\u2011555\u20110132"),
        ("phone", "13812345678"),
        ("url", "https://example.com/a?b=c"),
        ("url", "www.example.com"),
        ("ip", "192.0.2.17"),
        ("ip", "2001:db8::8a2e:370:7334"),
    ],
)
@pytest.mark.parametrize("around", ["{}", "Use {}.", "to:{}, or", "“ {} ”", "联系{} 吧"])
def test_it_is_found_whole_and_as_nothing_else(entity, found, around):
    if entity == "email" and around.startswith("联系"):
        found, around = f"联系{found}", "{} 吧"  # an address may begin with these
    text = around.format(found)
    assert matched_texts(text, {entity: None}) == {found: entity}
    assert set(matched_texts(text, ALL).values()) == {entity}


@pytest.mark.parametrize(
    "text",
    [
        "On 2027-01-04 at 07:30:15, or 04.01.2027",
        "It cost 1234567.89 in 2019–2024",
        "Version 1.2.3.4.5 and 999.1.1.1",
        "std::vector and a::b",
        "Order AB-12345678 by @kim",
        "4111111111111112",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert matched_texts(text, ALL) == {}


def test_no_part_of_a_card_is_a_phone_number():
    assert matched_texts("4111 1111 1111 1111 or 3782-822463-10005", {"phone": None}) == {}


def test_no_time_in_milliseconds_is_a_card():
    assert matched_texts([1_700_000_000_000 + n for n in range(10)], {"credit_card": None}) == {}


def test_neighbours_hide_nothing():
    assert set(matched_texts("Tel.415-555-0132,415-555-0199", ALL)) == {"415-555-0132", "415-555-0199"}
    assert "4111" not in without(matched_texts(text := "Order 77 4111 1111 1111 1111 12/29", ALL), text)


def test_a_replacement_is_never_replaced_again():
    once = without({"CODE 7": "code", "CODE": "code"}, "CODE 7, CODE")
    assert once == without({"CODE": "code"}, once) == "[BLOCKED_CODE], [BLOCKED_CODE]"
