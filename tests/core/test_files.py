import pytest

from runner.core.files import is_inside, read_prose, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_prose_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.md").write_bytes("Café\r\n“quoted”\r".encode(encoding))
    assert read_prose(tmp_path / "a.md") == "Café\n“quoted”\n"


def test_a_link_that_leaves_a_folder_is_not_inside_it(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "link").symlink_to(tmp_path)
    paths = ["new/file", "link/in/file", "link/file", "../inner"]
    assert [is_inside(folder / path, folder) for path in paths] == [True, True, False, False]


def test_a_write_leaves_no_draft_whether_or_not_it_works(tmp_path):
    write_atomically(tmp_path / "folder" / "a", b"old")
    write_atomically(tmp_path / "folder" / "a", b"new")
    with pytest.raises(IsADirectoryError):
        write_atomically(tmp_path / "folder", b"lost")
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "folder", tmp_path / "folder" / "a"]
    assert (tmp_path / "folder" / "a").read_bytes() == b"new"
