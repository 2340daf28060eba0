"""An LRU cache for values that are cheaper to compute for many keys at once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Lookup(NamedTuple, Generic[Key, Value]):
    keys: Sequence[Key]
    found: dict[Key, Value]
    missing: list[Key]  # each one once


class LruCache(Generic[Key, Value]):
    """Threads may share it. It is not locked while the caller computes the missing values."""

    def __init__(self, size: int) -> None:
        self._values, self._size, self._lock = OrderedDict[Key, Value](), size, threading.Lock()

    def look_up(self, keys: Sequence[Key]) -> Lookup[Key, Value]:
        found, missing, values = {}, [], self._values
        with self._lock:
            for key in dict.fromkeys(keys):
                if key in values:
                    values.move_to_end(key)
                    found[key] = values[key]
                else:
                    missing.append(key)
        return Lookup(keys, found, missing)

    def complete(self, lookup: Lookup[Key, Value], computed: Iterable[Value]) -> list[Value]:
        """Store the values of the missing keys, and return the value of every key."""
        keys, found, missing = lookup
        if missing:
            found = found | (new := dict(zip(missing, computed, strict=True)))
            with self._lock:
                self._values.update(new)
                while len(self._values) > self._size:
                    self._values.popitem(last=False)
        return list(map(found.__getitem__, keys))

    def memoize(
        self, compute: Callable[[list[Key]], Iterable[Value]]
    ) -> Callable[[Sequence[Key]], list[Value]]:
        """Wrap a function of many keys, so that it is called with the missing ones only."""
        return partial(self._get, compute)

    def _get(
        self, compute: Callable[[list[Key]], Iterable[Value]], keys: Sequence[Key]
    ) -> list[Value]:
        lookup = self.look_up(keys)
        return self.complete(lookup, compute(lookup.missing) if lookup.missing else ())
