"""A queue in which callers take turns, so that none can shut out the others."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Generic, Protocol, TypeVar

from lafz.errors import OverloadedError


class Queued(Protocol):
    @property
    def caller(self) -> str: ...

    @property
    def cost(self) -> int: ...


Item = TypeVar("Item", bound=Queued)


class FairQueue(Generic[Item]):
    """It has no lock of its own."""

    def __init__(self, capacity: int) -> None:
        """`capacity` is the total cost that may wait."""
        self._capacity = capacity
        self._by_caller: dict[str, list[Item]] = {}  # the caller whose turn is next comes first
        self._costs, self._total = Counter[str](), 0

    def __bool__(self) -> bool:
        return bool(self._by_caller)

    def add(self, items: Sequence[Item]) -> None:
        """Add one caller's items, or raise if there is no room for them."""
        caller, cost = items[0].caller, sum(item.cost for item in items)
        if self._total + cost > self._capacity and not self._is_owed_room(caller, cost):
            raise OverloadedError
        self._by_caller.setdefault(caller, []).extend(items)
        self._costs[caller] += cost
        self._total += cost

    def _is_owed_room(self, caller: str, cost: int) -> bool:
        """A full queue still gives each caller an equal share, and a first call of any size."""
        if caller not in self._by_caller:
            return len(self._by_caller) < self._capacity
        return self._costs[caller] + cost <= self._capacity / len(self._by_caller)

    def in_turns(self, left_out: Container[str]) -> Iterator[Item]:
        """Yield each caller's oldest item, then each one's second, and so on."""
        queues = [items for caller, items in self._by_caller.items() if caller not in left_out]
        return filter(None, chain.from_iterable(zip_longest(*queues)))

    def remove(self, caller: str, is_removed: Callable[[Item], bool]) -> int:
        """Remove some of a caller's items, and return their number. Its turn is then the last."""
        items = self._by_caller.pop(caller, [])
        self._total -= self._costs.pop(caller, 0)
        if kept := [item for item in items if not is_removed(item)]:
            self._by_caller[caller] = kept
            self._costs[caller] = sum(item.cost for item in kept)
            self._total += self._costs[caller]
        return len(items) - len(kept)
