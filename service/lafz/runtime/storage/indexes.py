"""Data that follows from a bundle. It is built once, and every process maps the same files."""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.word_list import Arrays
from lafz.runtime.storage.index_folders import files_of, folder_for, is_whole, store
from lafz.runtime.storage.tables import Table, table_arrays

Value = TypeVar("Value")


logger = logging.getLogger(__name__)


class Indexes:
    def __init__(self, bundle: Bundle, cache_dir: Path | None = None) -> None:
        """Without a folder that can be written, each process builds its own in memory."""
        self._folder = folder_for(bundle, cache_dir) if cache_dir else None

    def __call__(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        build = cache(build)

        def write(folder: Path) -> None:
            for own, values in build().items():
                np.save(folder / f"{own}.npy", values, allow_pickle=False)

        if folder := self.files(name, write):
            with suppress(OSError, ValueError):
                return {path.stem: np.asarray(np.load(path, "r")) for path in files_of(folder)}
        return build()

    def files(self, name: str, write: Callable[[Path], None]) -> Path | None:
        """A folder with what `write` puts into one, if it can be stored."""
        if self._folder is None:
            return None
        if not is_whole(folder := self._folder / name):
            try:
                store(folder, write)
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
        return Table(self(name, lambda: table_arrays(build())))
