"""Long work as a generator, which pauses after each slice of a few milliseconds.

Whoever runs it may turn to other work at a pause, or never come back.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

Steps = Generator[None, None, Item]  # `item = yield from steps` passes the pauses on

_CHEAP_ITEMS_PER_SLICE = 512


def gather(items: Iterable[Item], size: int = _CHEAP_ITEMS_PER_SLICE) -> Steps[list[Item]]:
    """`list(items)`, with a pause after each `size` of them."""
    gathered: list[Item] = []
    waiting = iter(items)
    while len(chunk := list(islice(waiting, size))) == size:
        gathered += chunk
        yield
    return gathered + chunk


def select(items: Iterable[Item], is_wanted: Callable[[Item], bool]) -> Steps[list[Item]]:
    """`filter`, with pauses however few items are wanted."""
    judged = yield from gather((item, is_wanted(item)) for item in items)
    return [item for item, is_kept in judged if is_kept]


def runs_of(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def finish(steps: Steps[Item]) -> Item:
    """Run the steps to their end with no pause, and return their result."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Item = end.value
            return result
