import pytest
from pydantic import BaseModel

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import (
    check_file_is_free,
    new_file,
    new_folder,
    read_json,
    read_table,
    read_toml,
    write_atomically,
)


class Row(BaseModel):
    unit_name: str
    hp: int
    note: str = ""


@pytest.mark.parametrize(
    "text",
    [
        "unit_name,hp,note\nOrcs,4,\n",
        "\ufeffUnit Name;HP;Note\r\n\r\nOrcs; 4 ;\r\n;;\r\n",
        "My units\n\nunit-name\thp\nOrcs\t4\n",
        'hp,unit_name,,\n4.0,"Orcs",,\n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read_table(tmp_path / "t.csv", Row) == [Row(unit_name="Orcs", hp=4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("unit_name,hp\nOrcs,many\n", "line 2.*hp='many'"),
        ("unit_name,hpp\nOrcs,4\n", "Did you mean 'hp'"),
        ("", "empty"),
    ],
)
def test_a_bad_table_names_the_line(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(BadInput, match=message):
        read_table(tmp_path / "t.csv", Row)


@pytest.mark.parametrize("read", [read_json, read_toml])
@pytest.mark.parametrize("content", [b"{", b"\x00\x01\x02", b"[" * 100_000, b'{"a": 1, "a": 2}', None])
def test_a_damaged_or_missing_file_is_named(tmp_path, read, content):
    if content is not None:
        (tmp_path / "broken").write_bytes(content)
    with pytest.raises(BadInput, match="broken"):
        read(tmp_path / "broken")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_atomically(tmp_path / "kept", "old")
    with pytest.raises(TypeError):
        write_atomically(tmp_path / "kept", 7)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]
    for taken in (tmp_path, tmp_path / "kept", tmp_path / "kept" / "below"):
        with pytest.raises(BadInput):
            new_folder(taken)


def test_a_new_file_appears_whole_with_its_folders_or_not_at_all(tmp_path):
    with pytest.raises(BadInput, match=r"cannot write .*No space"), new_file(tmp_path / "out" / "lost") as file:
        file.write(b"half")
        raise OSError(28, "No space left")
    with new_file(tmp_path / "out" / "kept") as file:
        file.write(b"whole")
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [("kept", "whole")]


def test_a_taken_or_impossible_name_is_not_free(tmp_path):
    (tmp_path / "kept").write_text("old")
    (tmp_path / "dangling").symlink_to(tmp_path / "gone")
    for taken in (tmp_path, tmp_path / "kept", tmp_path / "dangling"):
        with pytest.raises(BadInput, match="exists, and nothing is overwritten"):
            check_file_is_free(taken)
    with pytest.raises(BadInput, match="kept is not a writable folder"):
        check_file_is_free(tmp_path / "kept" / "below")
