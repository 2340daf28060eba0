"""Remember what is cheaper to compute for many keys at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """An `lru_cache` whose misses are computed together."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], size: int) -> None:
        self._compute = compute
        self._slot: Callable[[Key], list[Value]] = lru_cache(size)(lambda _: [])

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        slots = dict(zip(keys, map(self._slot, keys), strict=True))
        if missing := [key for key, slot in slots.items() if not slot]:
            for key, value in zip(missing, self._compute(missing), strict=True):
                slots[key].append(value)
        return [slots[key][0] for key in keys]
