"""Arrays that follow from a bundle. They are built once, and every process maps the same files."""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.word_list import Arrays

_VERSIONS_KEPT = 2  # of a model's, so that an old and a new release can run side by side

logger = logging.getLogger(__name__)


class Indexes:
    def __init__(self, bundle: Bundle, cache_dir: Path | None = None) -> None:
        """Without a folder that can be written, each process builds its own in memory."""
        version = f"{bundle.digest[:16]}-{_code_digest()[:16]}" if cache_dir else ""
        self._folder = cache_dir / "indexes" / bundle.manifest.name / version if cache_dir else None

    def __call__(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        if self._folder is None:
            return build()
        if (stored := _mapped(folder := self._folder / name)) is not None:
            return stored
        arrays = build()
        try:
            self._write(folder, arrays)
        except OSError as error:
            logger.debug("Cannot store an index (%s).", error.strerror)
        return _mapped(folder) or arrays

    def json(self, name: str, build: Callable[[], Any]) -> Any:
        """The same for lists and dicts, of which each process has its own copy."""
        stored = self(name, lambda: {"json": np.frombuffer(json.dumps(build()).encode(), np.uint8)})
        return json.loads(stored["json"].tobytes())

    def _write(self, folder: Path, arrays: Arrays) -> None:
        """A reader finds all of an index or none. Of two writers, the first wins."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            for name, values in arrays.items():
                with (draft / f"{name}.npy").open("wb") as file:
                    np.save(file, values, allow_pickle=False)
                    os.fsync(file.fileno())
            (draft / "names").write_text(" ".join(arrays))
            if _mapped(folder) is None:
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
        versions = sorted(folder.parents[1].iterdir(), key=lambda path: path.stat().st_mtime)
        for old in versions[:-_VERSIONS_KEPT]:
            shutil.rmtree(old, ignore_errors=True)


def _mapped(folder: Path) -> Arrays | None:
    """None if it is absent, or if a file is lost or cut short."""
    with suppress(OSError, ValueError, EOFError):
        names = (folder / "names").read_text().split()
        return {name: np.asarray(np.load(folder / f"{name}.npy", "r")) for name in names} or None
    return None


@cache
def _code_digest() -> str:
    """An index depends on the code that built it, too."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
