"""The beginnings of words that a prefix with typos may stand for."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lafz.arrays import Floats, best_first
from lafz.runtime.prefixes import Chunks, Hashes
from lafz.runtime.vocabulary import Vocabulary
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
_BEAM = 32
_MARGIN = 7.0  # in nats, behind the best beginning
_COST_ALLOWED, _COST_A_LETTER, _MOST_COST = 3.0, 2.5, 22.0
_PREFIXES_REMEMBERED = 256


class _Guesses(NamedTuple):
    meant: list[str]
    hashes: Hashes
    log_chances: Floats
    ranks: Floats  # with how common the likeliest word that begins so is


class _Arcs(NamedTuple):
    meant: list[str]
    chunks: Chunks
    log_chances: Floats


_NOTHING = np.zeros(1, np.float32)
_START = _Guesses([""], np.zeros(1, np.uint64), _NOTHING, _NOTHING)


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
        meant, _, log_chances, ranks = self._guesses(typed)
        trust = _TRUST_BY_LENGTH.get(len(typed), 1.0)
        least = ranks.max(initial=-np.inf) - _MARGIN
        rows = zip(meant, (trust * np.exp(log_chances)).tolist(), ranks.tolist(), strict=True)
        return {key: chance for key, chance, rank in rows if rank > least and len(key) >= _SHORTEST}

    def _search(self, typed: str) -> _Guesses:
        if not typed:
            return _START
        most = min(_MOST_COST, _COST_ALLOWED + _COST_A_LETTER * max(len(typed), 3))
        found: list[tuple[float, str, int, float]] = []
        for length in range(1, min(LONGEST_SLIP, len(typed)) + 1):
            if (arcs := self._arcs(typed[-length:])) is None:
                continue
            before = self._guesses(typed[:-length])
            hashes = arcs.chunks.after(before.hashes[:, None], slice(None)).ravel()
            log_chances = (before.log_chances[:, None] + arcs.log_chances).ravel()
            commonness = self._prefixes.commonness(hashes)
            real = np.flatnonzero((commonness > 0) & (log_chances > -most))
            ranks = log_chances[real] + commonness[real]
            best = best_first(ranks, _BEAM)
            stems, ends = np.divmod(chosen := real[best], len(arcs.meant))
            keys = (
                before.meant[i] + arcs.meant[j]
                for i, j in zip(stems.tolist(), ends.tolist(), strict=True)
            )
            columns = hashes[chosen].tolist(), log_chances[chosen].tolist()
            found += zip(ranks[best].tolist(), keys, *columns, strict=True)
        rows = sorted({row[1]: row for row in sorted(found)}.values())[-_BEAM:]
        return _Guesses(
            [row[1] for row in rows],
            np.array([row[2] for row in rows], np.uint64),
            np.array([row[3] for row in rows], np.float32),
            np.array([row[0] for row in rows], np.float32),
        )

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
        keys = list(chances)
        return _Arcs(keys, Chunks.of(keys), np.log(np.array(list(chances.values()), np.float32)))
