import errno
import os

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
