"""Replace a file or a folder whole, so that a reader or a crash never meets half of one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = ".lafz-"  # hidden, so that no server loads a draft as a model


@contextmanager
def replacing_path(destination: Path) -> Iterator[Path]:
    """Give a path to write a draft to. If the block succeeds, the draft becomes `destination`."""
    # A rename is atomic only within one file system, so the draft lies beside its destination.
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=destination.parent) as scratch:
        draft = Path(scratch, "new")
        yield draft
        for path in draft.iterdir() if draft.is_dir() else [draft]:
            _sync(path)
        if draft.is_dir() and destination.exists():
            destination.rename(Path(scratch, "old"))  # a rename cannot replace a full folder
        draft.replace(destination)


def _sync(path: Path) -> None:
    """Without this, a power cut may keep the rename and lose the content."""
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
