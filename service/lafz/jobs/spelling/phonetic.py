"""Find the words that sound or are typed like a given one.

A word's phonetic key keeps its consonants, with those that writers confuse made one. So any number
of wrong vowels costs nothing, and one edit of the key reaches most real errors.

A lexicon has millions of letters, so the work is done on arrays.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.text.tokens import LONGEST_WORD

_Numbers = NDArray[np.uint32]
_Found = tuple[NDArray[np.int32], NDArray[np.int32]]

_LEFT_OUT = 0
_BETWEEN_KEYS = "\n"  # no key holds one
# Short keys are shared by thousands of words, of which only the commonest can win.
_MOST_WITH_SAME_KEY = 400
_MOST_FOR_EACH_EDIT = 60
_POSITION_FACTORS = np.random.RandomState(0).randint(2**32, size=LONGEST_WORD, dtype=np.uint32) | 1


class PhoneticEncoder:
    def __init__(self, sounds: Mapping[str, str]) -> None:
        self._sounds = np.arange(max(map(ord, sounds), default=0) + 1, dtype=np.uint32)
        for letter, sound in sounds.items():
            self._sounds[ord(letter)] = ord(sound) if sound else _LEFT_OUT

    def __call__(self, keys: Sequence[str]) -> list[str]:
        letters = code_points(_BETWEEN_KEYS.join([*keys, ""]))
        in_table = self._sounds.take(letters, mode="clip")
        sounds = np.where(letters < len(self._sounds), in_table, letters)
        sounds = sounds[sounds != _LEFT_OUT]
        is_kept = sounds == ord(_BETWEEN_KEYS)
        is_kept[:-1] |= sounds[:-1] != sounds[1:]
        return str(sounds[is_kept].tobytes(), "utf-32-le").split(_BETWEEN_KEYS)[:-1]


def phonetic_arrays(keys: Sequence[str], encoder: PhoneticEncoder) -> Arrays:
    """`keys` come commonest first. Each table has a row of sorted hashes, and one of places."""
    whole, shortened, owners = _hashes(encoder(keys))
    return {"whole": _sorted(whole, np.arange(len(keys))), "shortened": _sorted(shortened, owners)}


def _sorted(hashes: _Numbers, places: NDArray[np.integer]) -> _Numbers:
    pairs = np.sort(hashes.astype(np.uint64) << 32 | places.astype(np.uint64))
    return np.stack([(pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)])


class PhoneticIndex:
    def __init__(self, arrays: Arrays, encoder: PhoneticEncoder) -> None:
        self._encoder = encoder
        self._whole, self._shortened = _Table(arrays["whole"]), _Table(arrays["shortened"])

    def near(self, typed: Sequence[str]) -> _Found:
        """Which of `typed`, and the place of a word that sounds about one edit from it.

        A pair may come more than once.
        """
        whole, shortened, owners = _hashes(self._encoder(typed))
        each = np.arange(len(typed), dtype=np.int32)
        askers, places = zip(
            self._whole.find(whole, each, _MOST_WITH_SAME_KEY),
            self._whole.find(shortened, owners, _MOST_FOR_EACH_EDIT),
            self._shortened.find(
                np.append(whole, shortened), np.append(each, owners), _MOST_FOR_EACH_EDIT
            ),
            strict=True,
        )
        return np.concatenate(askers), np.concatenate(places)


class _Table:
    """Hashes to places, as two sorted arrays: a dict of lists takes ten times the memory."""

    def __init__(self, table: _Numbers) -> None:
        self._hashes, self._places = table[0], table[1].view(np.int32)

    def find(self, hashes: _Numbers, owners: NDArray[np.int32], most: int) -> _Found:
        starts = self._hashes.searchsorted(hashes, "left")
        sizes = np.minimum(self._hashes.searchsorted(hashes, "right") - starts, most)
        entries = np.repeat(starts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        return np.repeat(owners, sizes), self._places[entries]


def _hashes(sounds: Sequence[str]) -> tuple[_Numbers, _Numbers, NDArray[np.int32]]:
    """Of each phonetic key; of each less one letter, for every letter; and whose those are.

    A hash sums each letter times its position's factor. A collision only adds a poor candidate.
    """
    letters = code_points("".join(sounds))
    lengths = np.fromiter(map(len, sounds), np.int32)
    owners = np.repeat(np.arange(len(sounds), dtype=np.int32), lengths)
    ends = lengths.cumsum(dtype=np.int32)
    starts = ends - lengths
    positions = np.arange(len(letters), dtype=np.int32) - starts[owners]
    in_place, moved_up = sums = np.zeros((2, len(letters) + 1), np.uint32)
    for shift, running in enumerate(sums):
        np.cumsum(letters * _POSITION_FACTORS.take(positions - shift, mode="wrap"), out=running[1:])
    before, after = in_place[:-1] - in_place[starts][owners], moved_up[ends][owners] - moved_up[1:]
    return in_place[ends] - in_place[starts], before + after, owners


def code_points(text: str) -> _Numbers:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")
