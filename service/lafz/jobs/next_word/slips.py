"""The beginnings of words that a prefix with typos may stand for."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.kernels import Struct, constant, kernel, record, struct
from lafz.runtime.words.prefixes import chunks_of
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.scripts import word_script

Slips = Mapping[str, Mapping[str, float]]  # typed, then meant, then the chance of typing it so

LONGEST_SLIP = 3

# The chances of slips that need no table.
_MISSED, _SWAPPED, _EXTRA, _OTHER_LETTER = 3e-3, 4e-3, 2e-4, 1e-4
_DOUBLED = 3e-3
_SHORTEST, _LONGEST = 2, 24  # of a prefix that is searched
_WITH_THUMBS = 5  # times as many slips as a table expects, which is from typing at a desk
# A short prefix has many neighbours, which would crowd out its own words. A typo can wait a key.
_TRUST_BY_LENGTH = {2: 0.02, 3: 0.1, 4: 0.5}
_MARGIN = 7.0  # in nats, behind the best beginning
_COST_ALLOWED, _COST_A_LETTER, _MOST_COST = 3.0, 2.5, 22.0
_PREFIXES_REMEMBERED = 256
_MOST_GUESSES, _GUESS = constant("MOST_GUESSES"), record("Guess")
_extend = kernel("extend_guesses")


class _Guesses(NamedTuple):
    meant: list[str]
    records: NDArray[np.void]


class _Arcs(NamedTuple):
    meant: list[str]
    struct: Struct


_START = _Guesses([""], np.zeros(1, _GUESS))


class SlipSearch:
    """A beam search that takes one step for each key, and so builds on the last request's."""

    def __init__(self, vocabulary: Vocabulary, script: str, slips: Slips) -> None:
        self._prefixes, self._slips = vocabulary.prefixes, slips
        self._letters = [c for c in vocabulary.alphabet.characters if word_script(c) == script]
        self._guesses = lru_cache(_PREFIXES_REMEMBERED)(self._search)
        self._arcs = lru_cache(4 * _PREFIXES_REMEMBERED)(self._meanings)

    def __call__(self, typed: str) -> dict[str, float]:
        """Each with the chance of typing it so."""
        if not _SHORTEST <= len(typed) <= _LONGEST:
            return {}
        meant, records = self._guesses(typed)
        trust, ranks = _TRUST_BY_LENGTH.get(len(typed), 1.0), records["rank"].tolist()
        return {
            key: trust * math.exp(log_chance)
            for key, log_chance, rank in zip(
                meant, records["log_chance"].tolist(), ranks, strict=True
            )
            if rank > ranks[0] - _MARGIN and len(key) >= _SHORTEST
        }

    def _search(self, typed: str) -> _Guesses:
        if not typed:
            return _START
        most = min(_MOST_COST, _COST_ALLOWED + _COST_A_LETTER * max(len(typed), 3))
        found, size, steps = np.empty(_MOST_GUESSES, _GUESS), 0, {}
        for length in range(1, min(LONGEST_SLIP, len(typed)) + 1):
            if arcs := self._arcs(typed[-length:]):
                stems, before = self._guesses(typed[:-length])
                size = _extend(self._prefixes, before, len(stems), arcs.struct, -most, found, size)
                steps[length] = stems, arcs.meant
        meant = [
            steps[length][0][stem] + steps[length][1][arc]
            for _, _, _, length, stem, arc in found[:size].tolist()
        ]
        return _Guesses(meant, found[:size])

    def _meanings(self, typed: str) -> _Arcs | None:
        """What one, two or three typed letters may stand for."""
        chances: dict[str, float] = {}
        if len(typed) == 1:
            chances |= dict.fromkeys(self._letters, _OTHER_LETTER) | {"": _EXTRA}
            chances |= {letter + typed: _MISSED for letter in self._letters}
            for missed, chance in self._slips.get("", {}).items():
                chances[missed + typed] = max(_WITH_THUMBS * chance, chances.get(missed + typed, 0))
        elif len(typed) == 2:
            chances = {typed[0]: _DOUBLED} if typed[0] == typed[1] else {typed[::-1]: _SWAPPED}
        for meant, chance in self._slips.get(typed, {}).items():
            chances[meant] = max(_WITH_THUMBS * chance, chances.get(meant, 0))
        if len(typed) == 1:
            chances[typed] = 1.0
        if not chances:
            return None
        keys = sorted(chances, key=lambda key: -chances[key])
        logs = np.log([chances[key] for key in keys], dtype=np.float32)
        own = {"chunks": chunks_of(keys), "log_chances": logs, "count": len(keys)}
        return _Arcs(keys, struct("Arcs", **own, typed=len(typed)))
