"""A large dict as arrays, which every process can map from the same index."""

import json
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic_core import from_json

from lafz.bundles.word_list import ABSENT, Arrays, WordList, word_arrays

Value = TypeVar("Value")


class Table(Generic[Value]):
    """A read-only dict from strings to JSON values. A value is parsed when it is asked for."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys = WordList(arrays)
        self._values, self._bounds = arrays["values"].data, arrays["bounds"].data

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.keys.row(key) != ABSENT

    def get(self, key: str, default: Value) -> Value:
        if (row := self.keys.row(key)) == ABSENT:
            return default
        value: Value = from_json(bytes(self._values[self._bounds[row] : self._bounds[row + 1]]))
        return value


def table_arrays(entries: Mapping[str, Any]) -> Arrays:
    values = [json.dumps(value, ensure_ascii=False).encode() for value in entries.values()]
    return {
        **word_arrays(list(entries)),
        "values": np.frombuffer(b"".join(values), np.uint8),
        "bounds": np.cumsum([0, *map(len, values)], dtype=np.uint32),
    }
