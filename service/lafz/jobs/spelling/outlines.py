"""Find the words that sound or are typed like a given one.

A word's outline keeps its consonants, with those that writers confuse made one. So any number of
wrong vowels costs nothing, and one edit of an outline reaches most real errors.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

_REPEAT = re.compile(r"(.)(?=\1)")
# Short outlines are shared by thousands of words, of which only the commonest can win.
_MOST_WITH_SAME_OUTLINE = 400
_MOST_FOR_EACH_EDIT = 60


class Outliner:
    def __init__(self, sounds: Mapping[str, str]) -> None:
        self._sounds = {ord(letter): sound or None for letter, sound in sounds.items()}

    def __call__(self, keys: Sequence[str]) -> list[str]:
        # One pass over all the keys; none holds a line break, and "." does not match one.
        outlines = _REPEAT.sub("", "\n".join(keys).translate(self._sounds))
        return outlines.split("\n") if keys else []


class OutlineIndex:
    def __init__(self, keys: Sequence[str], outliner: Outliner) -> None:
        """`keys` come commonest first."""
        self._outliner = outliner
        outlines = outliner(keys)
        places = np.arange(len(keys), dtype=np.int32)
        lengths = np.fromiter(map(len, outlines), np.intp)
        self._whole = _Table(outlines, places)
        self._shortened = _Table(_deletions(outlines), np.repeat(places, lengths))

    def near(self, key: str) -> NDArray[np.int32]:
        """The places of keys whose outline is about one edit from this one's."""
        outline = self._outliner([key])
        shortened = list(_deletions(outline))
        found = [
            *self._whole.find(outline, _MOST_WITH_SAME_OUTLINE),
            *self._whole.find(shortened, _MOST_FOR_EACH_EDIT),
            *self._shortened.find([*outline, *shortened], _MOST_FOR_EACH_EDIT),
        ]
        return np.unique(np.concatenate(found))


class _Table:
    """Strings to places, as two sorted arrays: a dict of lists takes ten times the memory."""

    def __init__(self, strings: Iterable[str], places: NDArray[np.int32]) -> None:
        hashes = _hashes(strings)
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._places = hashes[order], places[order]

    def find(self, strings: Sequence[str], most: int) -> list[NDArray[np.int32]]:
        hashes = _hashes(strings)
        starts = self._hashes.searchsorted(hashes, "left")
        ends = np.minimum(self._hashes.searchsorted(hashes, "right"), starts + most)
        return [self._places[start:end] for start, end in zip(starts, ends, strict=True)]


def _hashes(strings: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, strings), np.int64)


def _deletions(outlines: Iterable[str]) -> Iterable[str]:
    return (outline[:i] + outline[i + 1 :] for outline in outlines for i in range(len(outline)))
