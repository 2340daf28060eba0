import errno
import os
import struct
from pathlib import Path

import pytest

from lafz.errors import FileError
from lafz.files.output import replacing


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_write_that_fails_names_the_users_file_and_leaves_it_whole(tmp_path, monkeypatch, step):
    def fail(*paths):
        raise OSError(errno.ENOSPC, "No space left on device", *paths[: step == "replace"])

    (path := tmp_path / "notes.txt").write_text("old")
    monkeypatch.setattr(os, step, fail)
    with (
        pytest.raises(FileError, match=r"notes\.txt cannot be written: No space"),
        replacing(path) as file,
    ):
        file.write(b"new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("notes.txt", "old")]


def acl(*entries):
    """An ACL as Linux stores it: a version, and then each entry's tag, permissions and id."""
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


# The owner and user 4242 may write, and the file's group may not even read.
ONE_MORE_USER = acl((1, 6, -1), (2, 6, 4242), (4, 0, -1), (16, 6, -1), (32, 0, -1))


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (OSError, AttributeError):
        pytest.skip("this file system has no such extended attributes")


def access_to(path):
    return path.stat().st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


@pytest.mark.parametrize(
    ("holder", "name", "value"),
    [
        ("notes.txt", "system.posix_acl_access", ONE_MORE_USER),
        ("notes.txt", "user.origin", b"mail"),
        (".", "system.posix_acl_default", ONE_MORE_USER),
    ],
    ids=["ACL", "attribute", "the folder's ACL"],
)
def test_a_replaced_file_has_exactly_its_old_access_and_attributes(tmp_path, holder, name, value):
    (path := tmp_path / "notes.txt").write_text("old")
    set_attribute(tmp_path / holder, name, value)
    before = access_to(path)
    with replacing(path) as file:
        file.write(b"new")
    assert (path.read_text(), access_to(path)) == ("new", before)


def test_a_file_with_a_second_hard_link_is_left_and_named(tmp_path):
    (path := tmp_path / "notes.txt").write_text("old")
    (tmp_path / "link.txt").hardlink_to(path)
    with pytest.raises(FileError, match=r"notes\.txt.*hard link"), replacing(path) as file:
        file.write(b"new")
    assert path.read_text() == "old"


@pytest.mark.parametrize("edit", [lambda path: path.write_text("edited"), Path.unlink])
def test_an_input_that_changes_is_not_replaced(tmp_path, edit):
    (path := tmp_path / "rows.csv").write_text("old")
    (link := tmp_path / "link.csv").symlink_to(path)
    with pytest.raises(FileError, match="changed while"), replacing(path, source=link):
        edit(path)
    assert [file.read_text() for file in tmp_path.glob("[r.]*")] in (["edited"], [])
