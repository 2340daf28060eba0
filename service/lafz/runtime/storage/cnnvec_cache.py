"""What a cache of the top words' CNNvecs does. This one is off; redis_cache.py has the real one."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal

from lafz.common.arrays import Floats

CacheState = Literal["off", "connected", "unreachable"]


class CnnvecCache:
    def state(self) -> CacheState:
        return "off"

    def read(self, digest: str, words: int, sample: Floats, stride: int) -> Floats | None:
        return None

    def keep(self, digest: str, cnnvecs: Floats, is_stored: bool = False) -> None:
        """Store these CNNvecs, and store them again whenever the cache loses them."""

    @property
    def is_filled(self) -> bool:
        return True

    def kept_filled(self) -> AbstractContextManager[None]:
        return nullcontext()
