"""What a cache of the top words' CNNvecs does. This one is off; redis_cache.py has the real one."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Literal

from lafz.runtime.words.int8_rows import Int8Rows

CacheState = Literal["off", "connected", "unreachable"]


class CnnvecCache:
    def __init__(self) -> None:
        # It is told how many words had a stored CNNvec and how many had none, for the metrics.
        self.count_lookups: Callable[[int, int], None] = lambda hits, misses: None

    def state(self) -> CacheState:
        return "off"

    def read(
        self, digest: str, words: int, sample: Callable[[], Int8Rows], stride: int
    ) -> Int8Rows | None:
        return None

    def keep(self, digest: str, cnnvecs: Int8Rows, is_stored: bool = False) -> None:
        """Store these CNNvecs, and store them again whenever the cache loses them."""

    @property
    def is_filled(self) -> bool:
        return True

    def kept_filled(self) -> AbstractContextManager[None]:
        return nullcontext()
