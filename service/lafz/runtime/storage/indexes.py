"""Data that follows from a bundle. It is built once, and every process maps the same files."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.word_list import Arrays
from lafz.runtime.storage.index_folders import folder_for, is_whole, store
from lafz.runtime.storage.tables import Table, table_arrays

Value = TypeVar("Value")

STORE_FAILURES: set[str] = set()  # why this process could not store some indexes


class Indexes:
    def __init__(self, bundle: Bundle, cache_dir: Path | None = None) -> None:
        """If `cache_dir` is None or is not writable, each process builds indexes in memory."""
        self._folder = folder_for(bundle, cache_dir) if cache_dir else None

    def __call__(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        if self._folder is None:
            return build()
        build = cache(build)
        try:
            if not is_whole(folder := self._folder / name):
                store(folder, build())
        except OSError as error:
            STORE_FAILURES.add(error.strerror or str(error))
            return build()
        with suppress(OSError, ValueError):
            paths = [path for path in folder.iterdir() if path.suffix == ".npy"]
            return {path.stem: np.asarray(np.load(path, "r")) for path in paths}
        return build()

    def json(self, name: str, build: Callable[[], Any]) -> Any:
        """Return an index of lists and dicts. Each process has a copy of it in memory."""
        stored = self(name, lambda: {"json": np.frombuffer(json.dumps(build()).encode(), np.uint8)})
        return json.loads(stored["json"].tobytes())

    def table(self, name: str, build: Callable[[], Mapping[str, Value]]) -> Table[Value]:
        """Return an index that is a large dict. The processes share its memory."""
        return Table(self(name, lambda: table_arrays(build())))
