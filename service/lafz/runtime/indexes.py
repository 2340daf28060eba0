"""Data that follows from a bundle. It is built once, and every process maps the same files."""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.word_list import ABSENT, Arrays, WordList, word_arrays

Value = TypeVar("Value")

_SIZES = "sizes.json"
_VERSIONS_KEPT = 2  # of a model's, so that an old and a new release can run side by side

logger = logging.getLogger(__name__)


class Table(Generic[Value]):
    """A dict of JSON values, each of which is parsed when it is asked for."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys, self._values, self._bounds = WordList(arrays), arrays["values"], arrays["bounds"]

    def get(self, key: str, default: Value) -> Value:
        if (row := self.keys.row(key)) == ABSENT:
            return default
        value: Value = json.loads(self._values[self._bounds[row] : self._bounds[row + 1]].tobytes())
        return value


def _table_arrays(entries: Mapping[str, Any]) -> Arrays:
    values = [json.dumps(value, ensure_ascii=False).encode() for value in entries.values()]
    return {
        **word_arrays(list(entries)),
        "values": np.frombuffer(b"".join(values), np.uint8),
        "bounds": np.cumsum([0, *map(len, values)], dtype=np.uint32),
    }


class Indexes:
    def __init__(self, bundle: Bundle, cache_dir: Path | None = None) -> None:
        """Without a folder that can be written, each process builds its own in memory."""
        version = f"{bundle.digest[:16]}-{_code_digest()[:16]}" if cache_dir else ""
        self._folder = cache_dir / "indexes" / bundle.manifest.name / version if cache_dir else None

    def __call__(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        build = cache(build)

        def write(folder: Path) -> None:
            for own, values in build().items():
                np.save(folder / f"{own}.npy", values, allow_pickle=False)

        if folder := self.files(name, write):
            with suppress(OSError, ValueError):
                paths = (folder / file for file in _sizes(folder))
                return {path.stem: np.asarray(np.load(path, "r")) for path in paths}
        return build()

    def files(self, name: str, write: Callable[[Path], None]) -> Path | None:
        """A folder with what `write` puts into one, if it can be stored."""
        if self._folder is None:
            return None
        if not _is_whole(folder := self._folder / name):
            try:
                _store(folder, write)
            except OSError as error:
                logger.debug("Cannot store an index (%s).", error.strerror)
                return None
        return folder

    def json(self, name: str, build: Callable[[], Any]) -> Any:
        """The same for lists and dicts, of which each process has its own copy."""
        stored = self(name, lambda: {"json": np.frombuffer(json.dumps(build()).encode(), np.uint8)})
        return json.loads(stored["json"].tobytes())

    def table(self, name: str, build: Callable[[], Mapping[str, Value]]) -> Table[Value]:
        """The same for a large dict, which the processes share."""
        return Table(self(name, lambda: _table_arrays(build())))


def _store(folder: Path, write: Callable[[Path], None]) -> None:
    """A reader finds all of an index or none. Of two writers, the first wins."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "new")).mkdir()
        write(draft)
        for path in draft.iterdir():
            with path.open("ab") as file:
                os.fsync(file.fileno())
        sizes = {path.name: path.stat().st_size for path in draft.iterdir()}
        (draft / _SIZES).write_text(json.dumps(sizes))
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
    versions = sorted(folder.parents[1].iterdir(), key=lambda path: path.stat().st_mtime)
    for old in versions[:-_VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def _sizes(folder: Path) -> dict[str, int]:
    return dict(json.loads((folder / _SIZES).read_bytes()))


def _is_whole(folder: Path) -> bool:
    """Not if it is absent, or if a file is lost or cut short."""
    with suppress(OSError, ValueError):
        return all((folder / name).stat().st_size == size for name, size in _sizes(folder).items())
    return False


@cache
def _code_digest() -> str:
    """An index depends on the code that built it, too."""
    digest, package = hashlib.sha256(), Path(__file__).parents[1]
    for path in sorted(package.rglob("*.py")) + sorted(package.rglob("*.[ch]")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
