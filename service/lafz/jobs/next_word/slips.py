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
from lafz.text.scripts import LATIN, word_script

Slips = Mapping[str, Mapping[str, float]]  # typed, then meant, then the probability of typing it so

LONGEST_SLIP = 3

# The probabilities of slips that need no table.
_MISSED, _SWAPPED, _EXTRA, _OTHER_LETTER = 3e-3, 4e-3, 2e-4, 1e-4
_DOUBLED = 3e-3
_SHORTEST, _LONGEST = 2, 24  # the lengths of prefix for which typos are searched
_WITH_THUMBS = 5  # times as many slips as a table expects, which is from typing at a desk
# A short prefix has many near misses, which would crowd out the words that really begin with it. So
# its typos count for less until another key is typed.
_TRUST_BY_LENGTH = {2: 0.02, 3: 0.1, 4: 0.5}
# Roman letters have no standard spelling, so there a long prefix is often one of many ways to type.
_TRUST_IN_ROMAN, _LONG = 6.0, 4
_MARGIN = 5.0  # a beginning is dropped if its log probability is this far below the best
_COST_ALLOWED, _COST_PER_LETTER, _MAX_COST = 3.0, 2.5, 22.0
_CACHED_PREFIXES = 256
_MAX_GUESSES, _GUESS = constant("MAX_GUESSES"), record("Guess")
_extend = kernel("extend_guesses")


class _Guesses(NamedTuple):
    meant: list[str]
    records: NDArray[np.void]


class _Arcs(NamedTuple):
    meant: list[str]
    struct: Struct


_START = _Guesses([""], np.zeros(1, _GUESS))


class SlipSearch:
    """A beam search for typos. It takes one step for each key, and reuses the earlier steps."""

    def __init__(self, vocabulary: Vocabulary, script: str, slips: Slips) -> None:
        self._prefixes, self._slips, self._is_roman = vocabulary.prefixes, slips, script == LATIN
        self._letters = [c for c in vocabulary.alphabet.characters if word_script(c) == script]
        self._guesses = lru_cache(_CACHED_PREFIXES)(self._search)
        self._arcs = lru_cache(2 * _CACHED_PREFIXES)(self._meanings)

    def __call__(self, typed: str) -> dict[str, float]:
        """Return the prefixes that may have been meant, each with its typo's probability."""
        if not _SHORTEST <= len(typed) <= _LONGEST:
            return {}
        meant, records = self._guesses(typed)
        trust, ranks = _TRUST_BY_LENGTH.get(len(typed), 1.0), records["rank"].tolist()
        trust *= _TRUST_IN_ROMAN if self._is_roman and len(typed) >= _LONG else 1
        return {
            key: min(1.0, trust * math.exp(log_probability))
            for key, log_probability, rank in zip(
                meant, records["log_probability"].tolist(), ranks, strict=True
            )
            if rank > ranks[0] - _MARGIN and len(key) >= _SHORTEST
        }

    def _search(self, typed: str) -> _Guesses:
        if not typed:
            return _START
        most = min(_MAX_COST, _COST_ALLOWED + _COST_PER_LETTER * max(len(typed), 3))
        found, size, steps = np.empty(_MAX_GUESSES, _GUESS), 0, {}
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
        """Return what one, two or three typed letters may stand for."""
        probabilities: dict[str, float] = {}
        if len(typed) == 1:
            probabilities |= dict.fromkeys(self._letters, _OTHER_LETTER) | {"": _EXTRA}
            probabilities |= {letter + typed: _MISSED for letter in self._letters}
            for missed, probability in self._slips.get("", {}).items():
                probabilities[missed + typed] = max(
                    _WITH_THUMBS * probability, probabilities.get(missed + typed, 0)
                )
        elif len(typed) == 2:
            probabilities = (
                {typed[0]: _DOUBLED} if typed[0] == typed[1] else {typed[::-1]: _SWAPPED}
            )
        for meant, probability in self._slips.get(typed, {}).items():
            probabilities[meant] = max(_WITH_THUMBS * probability, probabilities.get(meant, 0))
        if len(typed) == 1:
            probabilities[typed] = 1.0
        if not probabilities:
            return None
        keys = sorted(probabilities, key=lambda key: -probabilities[key])
        logs = np.log([probabilities[key] for key in keys], dtype=np.float32)
        fields = {"chunks": chunks_of(keys), "log_probabilities": logs, "count": len(keys)}
        return _Arcs(keys, struct("Arcs", **fields, typed=len(typed)))
