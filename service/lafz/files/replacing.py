"""Write a file so that a reader, or a kill, finds either the old one or the whole new one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lafz.errors import FileError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A link is followed, and an existing file keeps its permissions."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileError(f"{path} cannot be written: its folder does not exist.")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise FileError(f"{path} cannot be replaced: it is read-only, or not a plain file.")
    draft = target.with_name(f".lafz-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
                with suppress(PermissionError, AttributeError):  # not root, or Windows
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
