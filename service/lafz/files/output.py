"""Where commands write: standard output, and files that are replaced whole."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lafz.common.atomic import DRAFT_PREFIX, replacing_path
from lafz.errors import FileError


def print_in_utf8() -> None:
    """Write standard output as UTF-8.

    On Windows a pipe would get a code page with no Indic letters.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` whole once the block succeeds.

    A link is followed, and an existing file keeps its permissions.
    """
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileError(f"{path} cannot be written: its folder does not exist.")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise FileError(f"{path} cannot be replaced: it is read-only, or not a plain file.")
    try:
        with replacing_path(target) as draft, draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
                with suppress(PermissionError, AttributeError):  # not root, or Windows
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            yield file
    except OSError as error:
        if error.filename is not None and DRAFT_PREFIX not in str(error.filename):
            raise  # it is about another file, such as the input
        raise FileError(f"{path} cannot be written: {error.strerror}.") from None
