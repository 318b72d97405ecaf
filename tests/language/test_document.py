import pytest

from runner.language.document import read_document


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(tmp_path / "a.yaml")

    return read


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((text, text) for text in ("no", "on", "Yes", "7:30", "2027-01-01", "1_000", "1.2.3", ".inf", "1e999")),
        *{"true": True, "FALSE": False, "~": None, "": None, "'1'": "1", "!!str 1": "1", "|\n  1\n": "1\n"}.items(),
        *{"010": 10, "-3": -3, "0o17": 15, "0x1F": 31, "1e3": 1000.0, ".5": 0.5}.items(),
    ],
)
def test_scalars_follow_yaml_1_2(read, written, value):
    found = read(f"a: {written}").data["a"]
    assert (found, type(found)) == (value, type(value))


def test_keys_are_always_text(read):
    assert read("{on: 1, 404: 2, true: 3, null: 4}").data == {"on": 1, "404": 2, "true": 3, "null": 4}


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(read):
    document = read("a: &a {x: 1, y: 1, z: 1}\nb: &b {y: 2, w: 2}\nc: {x: 3, <<: [*a, *b], z: 3, '<<': 4}")
    assert (document.data["c"], document.faults) == ({"x": 3, "y": 1, "z": 3, "w": 2, "<<": 4}, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_data_and_positions_are_the_same_however_it_was_saved(read, encoding, line_end):
    text = "---\nbase: &base {é: 1}\nlist:\n  - one\n  - {ø: 2, <<: *base}\ntext: |\n  a\n  b\n---\n"
    document = read(text.replace("\n", line_end).encode(encoding))
    assert document.data == {"base": {"é": 1}, "list": ["one", {"ø": 2, "é": 1}], "text": "a\nb\n"}
    paths = [("list",), ("list", 0), ("list", 1, "ø"), ("list", 1, "é"), ("list", 1, "absent")]
    assert [document.locate(path) for path in paths] == [(3, 1), (4, 5), (5, 9), (2, 17), (5, 5)]
    assert document.locate(("list", 1, "ø"), key=True) == (5, 6)


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
FAULTS = [
    ("a: 1\nb: 2\na: 3", "duplicate-key", 3, "already on line 1"),
    ("a: 1\ncron: */5 * * * *", "syntax", 2, "in quotes"),
    ("a: 1\ncron: @daily", "syntax", 2, "in quotes"),
    ("a: 1\ntext: {{ value }}", "syntax", 2, "in quotes"),
    ("a: 1\ntext: Note: this", "syntax", 2, "in quotes"),
    ('a: "C:\\Users"', "syntax", 1, "single quotes"),
    ("a:\n\tb: 1", "syntax", 2, "tab"),
    ('a: 1\nb: "open\nc: 2\n', "syntax", 2, "closed"),
    ("a: 1\n<<<<<<< HEAD\nb: 2\n", "syntax", 2, "merge conflict"),
    ("```yaml\n# note\na: 1\n```\n", "syntax", 1, "code fence"),
    ("a:\u00a01\nb: 2", "syntax", 1, "non-breaking"),
    ("a: 1\nb:\u00a02\nc: 3", "syntax", 2, "non-breaking"),
    ("a: 1\nb: \x07", "syntax", 2, "U+0007"),
    ("a: 1\nb: café".encode("cp1252"), "syntax", 2, "Save it as UTF-8"),
    ("a: 1\n---\nb: 2", "syntax", 2, "several YAML documents"),
    ("a: !!python/name:os.getcwd", "syntax", 1, "not supported"),
    ("a: *missing", "syntax", 1, "no anchor"),
    ("a: {<<: 1}", "syntax", 1, "takes a mapping"),
    ("a: &a [*a]", "limit", 1, "inside itself"),
    (ALIASES, "limit", 6, "100,000 values"),
    ("[" * 200_000, "limit", 1, "50 levels"),
    (f"a: &a {'[' * 30}{']' * 30}\nb: {'[' * 30}*a{']' * 30}", "limit", 2, "50 levels"),
    ("#" * 1_000_001, "limit", 1, "over 1 MB"),
]


@pytest.mark.parametrize(("content", "rule", "line", "words"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_a_fault_has_its_line_and_its_cause(read, content, rule, line, words):
    (fault,) = read(content).faults
    assert (fault.rule, fault.position[0]) == (rule, line)
    assert words in f"{fault.message} {fault.hint}"


def test_a_file_at_the_limits_is_read(read):
    assert read("[" * 50 + "]" * 50).faults == read("#" * 1_000_000).faults == ()


def test_a_file_that_cannot_be_opened_is_a_fault(tmp_path):
    assert [fault.message for fault in read_document(tmp_path).faults] == ["The file cannot be read: Is a directory."]
