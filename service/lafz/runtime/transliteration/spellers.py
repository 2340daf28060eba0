"""A word's spellings in the other script, with no regard to its neighbours."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from lafz.kernels import constant
from lafz.runtime.transliteration.tables import Tables
from lafz.runtime.transliteration.transducer import Transducer

MAX_SPELLINGS = constant("MAX_SPELLINGS")

_UNPROPOSED = 1e-5  # the probability of a spelling that the network's search did not reach
_NETWORK_AS_SIGHTINGS = 2


class Capitals(IntEnum):
    NONE = 0
    SENTENCE = 1  # the first letter, at a sentence's start: a weak sign of a name
    NAME = 2  # the first letter, elsewhere
    ALL = 3  # it may be an abbreviation

    @classmethod
    def of(cls, written: str, starts_a_sentence: bool) -> "Capitals":
        if not written[0].isupper():
            return cls.NONE
        return cls.ALL if written.isupper() else cls.SENTENCE if starts_a_sentence else cls.NAME


class Typed(NamedTuple):
    key: str
    capitals: Capitals = Capitals.NONE
    is_sibling: bool = False  # it is in the script of Hindi or Urdu, and not in Roman letters

    @property
    def is_capitals(self) -> bool:
        return self.capitals is Capitals.ALL


class Spellings(NamedTuple):
    """Best first. A spelling of two words has a space."""

    keys: list[str]
    probabilities: Sequence[float] = (1.0,)
    fit: float = 1.0  # how often a corpus has a word that would be typed so

    @classmethod
    def best_of(cls, keys: Sequence[str], weights: Sequence[float], fit: float = 1) -> "Spellings":
        best = sorted(range(len(keys)), key=weights.__getitem__, reverse=True)[:MAX_SPELLINGS]
        total = sum(weights)
        return cls([keys[i] for i in best], [weights[i] / total for i in best], fit)


class RomanSpeller:
    """Spells words in Roman letters. What people typed outweighs the network as its count grows."""

    def __init__(self, transducer: Transducer, tables: Tables) -> None:
        self._transducer = transducer
        self._tables = tables

    def _sightings(self, native: str) -> dict[str, float]:
        seen: dict[str, float] = {**self._tables.by_native.get(native, {})}
        if usual := self._tables.usual.get(native, ""):
            seen[usual] = sum(seen.values()) + _NETWORK_AS_SIGHTINGS
        return seen

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        found = []
        for word, written in zip(words, self._transducer([w.key for w in words]), strict=True):
            seen = self._sightings(word.key)
            keys = list(dict.fromkeys([*written, *seen])) or [word.key]
            weights = [
                seen.get(k, 0) + _NETWORK_AS_SIGHTINGS * written.get(k, _UNPROPOSED) for k in keys
            ]
            found.append(Spellings.best_of(keys, weights))
        return found
