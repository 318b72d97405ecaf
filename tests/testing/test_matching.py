import dataclasses

import pytest

from runner.language.tests import RECORD_FIELDS
from runner.records.run import RunRecord
from runner.testing.matching import differences

CALLS = [{"node": "a", "cost": 1}, {"node": "b", "cost": 2}]


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ({"a": 1}, {"a": 1, "b": 2}),
        ({"gone": None}, {"a": 1}),
        ([{"node": "a"}, {"node": "b"}], CALLS),
        (0.3, 0.1 + 0.2),
        ({"contains": ["ell", 42], "not_contains": "bye", "pattern": "^h", "length": 8}, "hello 42"),
        ({"contains": {"node": "b"}, "not_contains": {"node": "c"}, "length": 2}, CALLS),
        ({"in_order": [{"node": "a"}, {"node": "b"}]}, CALLS),
        ({"in_order": ["one", "two", "three"]}, ["one two", "three"]),
        ({"length": 5}, {"length": 5, "width": 1}),
    ],
)
def test_what_matches(expected, actual):
    assert list(differences(expected, actual)) == []


@pytest.mark.parametrize(
    ("expected", "actual", "at", "words"),
    [
        ({"a": {"b": 1}}, {"a": {"b": 2}}, ("a", "b"), "expected: 1\n  actual:   2"),
        ({"a": 1}, {"b": 1}, ("a",), "is missing. There is only: b."),
        ({"a": None}, {"a": ""}, ("a",), "expected: null"),
        ({}, {"a": 1}, (), "expected: {}"),
        (["a"], ["a", "b"], (), 'actual:   ["a", "b"]'),
        (["a", "b"], ["a", "c"], (1,), 'actual:   "c"'),
        (True, 1, (), "expected: true"),
        (12, "12", (), 'actual:   "12"'),
        ("a\nb\nc", "a\nB\nc", (), "   a\n  -b\n  +B\n   c"),
        ("a\n", "a", (), "final line break"),
        ({"contains": ["a", "z"]}, "abc", (), 'does not contain "z"'),
        ({"not_contains": ["a", "z"]}, ["abc"], (), 'contains "a"'),
        ({"in_order": ["b", "a"]}, "ab", (), 'does not contain "a" after "b"'),
        ({"in_order": ["a", "a"]}, ["a"], (), 'does not contain "a" after "a"'),
        ({"in_order": [{"node": "b"}, {"node": "a"}]}, CALLS, (), "after"),
        ({"pattern": "^b"}, "ab", (), "does not match /^b/"),
        ({"length": 1}, CALLS, (), "has the length 2, not 1"),
        ({"not_contains": "x"}, None, (), "actual:   null"),
        ({"contains": []}, "a", (), "checks nothing"),
        ({"contains": ""}, "a", (), "checks nothing"),
        ({"not_contains": {"Note": "x"}}, "Note: x", (), "Put text that has a colon in quotes"),
        ({"pattern": "("}, "a", (), "does not compile"),
        ({"contain": "a"}, "a", (), "Did you mean 'contains'?"),
    ],
)
def test_what_does_not(expected, actual, at, words):
    (found,) = differences(expected, actual)
    assert found.at == at
    assert words in found.message


def test_a_case_can_expect_every_field_of_the_record():
    assert [field.name for field in dataclasses.fields(RunRecord)] == RECORD_FIELDS
