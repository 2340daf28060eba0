"""Remember what is cheaper to compute for many keys at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Lookup(Generic[Key, Value]):
    """Of some keys in a `Cache`."""

    def __init__(self, keys: Sequence[Key], slot: Callable[[Key], list[Value]]) -> None:
        self._keys, self._slots = keys, dict(zip(keys, map(slot, keys), strict=True))
        self.missing = [key for key, own in self._slots.items() if not own]

    def completed(self, computed: Iterable[Value]) -> list[Value]:
        """Every key's value, given those of the missing ones."""
        for key, value in zip(self.missing, computed, strict=True):
            self._slots[key].append(value)
        return [self._slots[key][0] for key in self._keys]


class Cache(Generic[Key, Value]):
    """An `lru_cache` whose caller computes the misses."""

    def __init__(self, size: int) -> None:
        self._slot: Callable[[Key], list[Value]] = lru_cache(size)(lambda _: [])

    def look_up(self, keys: Sequence[Key]) -> Lookup[Key, Value]:
        return Lookup(keys, self._slot)


class Recent(Cache[Key, Value]):
    """One that computes them itself, together."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], size: int) -> None:
        super().__init__(size)
        self._compute = compute

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        found = self.look_up(keys)
        return found.completed(self._compute(found.missing) if found.missing else ())
