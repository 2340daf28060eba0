"""The folder in which each of several workers keeps its metrics."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lafz.errors import SettingError

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


@contextmanager
def shared_by(workers: int) -> Iterator[None]:
    """Make the folder. prometheus_client looks for it on import, so this must come before that."""
    if workers == 1:
        yield
        return
    try:
        scratch = tempfile.TemporaryDirectory(prefix="lafz-metrics-", ignore_cleanup_errors=True)
    except OSError:
        raise SettingError(
            "Several workers need a temporary folder for their metrics, and none can be written. "
            "Set TMPDIR to one, or run one worker."
        ) from None
    with scratch as folder:
        os.environ[SHARED_FOLDER] = folder
        yield


def restore_folder(folder: Path) -> None:
    """Make the shared folder again, if a cleaner of temporary files has deleted it."""
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)


def has_files(pid: int | None, folder: Path) -> bool:
    kinds = ("counter", "gauge_livesum", "histogram")
    return all((folder / f"{kind}_{pid}.db").exists() for kind in kinds)
