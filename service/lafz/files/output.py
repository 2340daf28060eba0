"""Replace a user's file whole, and keep all that belongs to it besides its content."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lafz.common.atomic import DRAFT_PREFIX, replacing_path
from lafz.errors import FileError


@contextmanager
def replacing(path: Path, source: Path | None = None) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` whole once the block succeeds.

    A symbolic link is followed. `source` is the file that the block reads. If that is `path` too,
    and something else changes it meanwhile, it is not replaced.
    """
    target = path.resolve()
    _check_replaceable(path, target)
    in_place = bool(source and source.exists() and target.exists() and target.samefile(source))
    version = _version(target)
    try:
        with replacing_path(target) as draft, draft.open("xb") as file:
            yield file
            # Syncing is slow, so it comes before the check and not between that and the rename.
            file.flush()
            os.fsync(file.fileno())
            if in_place and _version(target) != version:
                raise changed_meanwhile(path)
            if target.exists():
                _copy_access(path, target, draft)
    except OSError as error:
        if error.filename is not None and DRAFT_PREFIX not in str(error.filename):
            raise  # it is about another file, such as the input
        raise FileError(f"{path} cannot be written: {error.strerror}.") from None


def changed_meanwhile(path: Path) -> FileError:
    return FileError(f"{path} changed while Lafz read it, so it was left alone.")


def _check_replaceable(path: Path, target: Path) -> None:
    if not target.parent.is_dir():
        raise FileError(f"{path} cannot be written: its folder does not exist.")
    if not target.exists():
        return
    if not (target.is_file() and os.access(target, os.W_OK)):
        raise FileError(f"{path} cannot be replaced: it is read-only, or not a plain file.")
    if target.stat().st_nlink > 1:
        raise FileError(
            f"{path} was left alone: it has another hard link, which would keep the old text."
        )


def _version(path: Path) -> tuple[int, ...] | None:
    """Return values of which at least one changes with every edit, or None if there is no file."""
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _copy_access(path: Path, target: Path, draft: Path) -> None:
    """Give the draft the target's owner, group, extended attributes, ACL and mode."""
    status = target.stat()
    for owner in (-1, status.st_uid):
        with suppress(OSError, AttributeError):  # only root may give a file away; Windows cannot
            os.chown(draft, owner, status.st_gid)
    only_for_group = (status.st_mode & stat.S_IRWXG) >> 3 & ~status.st_mode
    if draft.stat().st_gid != status.st_gid and only_for_group:
        raise FileError(f"{path} was left alone: it would pass to another group of users.")
    # An ACL is an extended attribute, and the draft may have inherited one from its folder.
    wanted, inherited = _attributes(target), _attributes(draft)
    for name in inherited.keys() - wanted.keys():
        os.removexattr(draft, name)
    for name, value in wanted.items() - inherited.items():
        os.setxattr(draft, name, value)
    shutil.copymode(target, draft)


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        names = os.listxattr(path)
    except (OSError, AttributeError):  # this file system has none, or the system is not Linux
        return {}
    return {name: os.getxattr(path, name) for name in names}
