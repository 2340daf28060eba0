"""A word's spellings in the other script, with no regard to its neighbours."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids, best_first, softmax
from lafz.bundles.components import TransliterationTables
from lafz.bundles.lexicon import ABSENT, Mark
from lafz.runtime.ranker import Columns, Ranker
from lafz.runtime.transliteration.transducer import Transducer
from lafz.runtime.vocabulary import Vocabulary

MOST_SPELLINGS = 8

_UNPROPOSED = 1e-5  # the chance of a spelling that the network's search did not reach
_LONGEST_ABBREVIATION = 5
_NETWORK_AS_SIGHTINGS = 2
_CHAT_SHARE = 0.5


class Typed(NamedTuple):
    key: str
    is_capitals: bool = False  # then it may be an abbreviation


class Spellings(NamedTuple):
    """Best first. A spelling of two words has a space."""

    keys: list[str]
    chances: NDArray[np.float64]
    fit: float = 1.0  # how often a corpus has a word that would be typed so

    @classmethod
    def best_of(
        cls, keys: Sequence[str], chances: NDArray[np.float64], fit: float = 1
    ) -> "Spellings":
        best = best_first(chances, MOST_SPELLINGS)
        return cls([keys[i] for i in best], chances[best], fit)


Speller = Callable[[Sequence[Typed]], list[Spellings]]


class Proposals(NamedTuple):
    keys: list[str]
    bounds: Ids  # where each word's begin, and the last one's end
    columns: Columns


class Proposer:
    """From Roman letters: the network's spellings and the tables', and what speaks for each."""

    def __init__(
        self,
        transducer: Callable[[Sequence[str]], list[dict[str, float]]],
        tables: TransliterationTables,
        vocabulary: Vocabulary,
        normalise: Callable[[str], str],
    ) -> None:
        self._transducer, self._tables = transducer, tables
        self._vocabulary, self._normalise = vocabulary, normalise

    def __call__(self, words: Sequence[Typed]) -> Proposals:
        keys, facts, bounds = [], [], [0]
        for word, written in zip(words, self._transducer([w.key for w in words]), strict=True):
            proposed: dict[str, float] = {}
            for spelling, chance in written.items():
                if key := self._normalise(spelling).strip():
                    proposed[key] = proposed.get(key, 0) + chance
            seen, chat = (
                self._tables.sightings.get(word.key, {}),
                self._tables.chat.get(word.key, []),
            )
            spelt_out, total = self._spelt_out(word), sum(seen.values())
            own = list(dict.fromkeys([*proposed, *seen, *chat, *spelt_out])) or [word.key]
            shared = total, len(word.key), word.is_capitals, max(proposed.values(), default=0)
            facts += [
                (proposed.get(key, 0), seen.get(key, 0), key in chat, key in spelt_out, *shared)
                for key in own
            ]
            keys += own
            bounds.append(len(keys))
        chances, sightings, in_chat, is_spelt_out, totals, lengths, is_capitals, best = np.array(
            facts, np.float32
        ).T
        columns = {
            "prior": np.log(chances + _UNPROPOSED),
            "best_prior": np.log(best + _UNPROPOSED),
            "sightings": np.log1p(sightings),
            "share_of_sightings": sightings / (totals + 1),
            "all_sightings": np.log1p(totals),
            "in_chat": in_chat,
            "spelt_out": is_spelt_out,
            "capitals": is_capitals,
            "length": np.log(lengths),
        }
        return Proposals(keys, np.array(bounds), {**columns, **self._in_lexicon(keys)})

    def _spelt_out(self, word: Typed) -> list[str]:
        names, key = self._tables.letter_names, word.key
        is_short = len(key) <= (_LONGEST_ABBREVIATION if word.is_capitals else 1)
        if not (names and is_short and key.isascii() and key.isalpha()):
            return []
        return [" ".join("".join(names[ord(letter) - ord("a")] for letter in key).split())]

    def _in_lexicon(self, keys: Sequence[str]) -> Columns:
        """Of two words, the rarer counts."""
        lexicon, frequencies = self._vocabulary.lexicon, self._vocabulary.frequencies

        def row_of(key: str) -> int:
            if " " not in key:
                return lexicon.row(key)
            return min(map(lexicon.row, key.split()), key=frequencies.__getitem__)

        rows = np.fromiter(map(row_of, keys), np.intp)
        marks = lexicon.marks[rows]
        return {
            "frequency": np.log1p(frequencies[rows]),
            "count": np.log1p(lexicon.counts[rows]),
            "known": rows != ABSENT,
            "two_words": np.array([" " in key for key in keys]),
            **{mark.name.lower(): marks & mark > 0 for mark in _MARKS},
        }


_MARKS = Mark.LISTED, Mark.VALIDATED, Mark.NAME, Mark.MISSPELT


class NativeSpeller:
    def __init__(self, proposer: Proposer, ranker: Ranker) -> None:
        self._proposer, self._ranker = proposer, ranker

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        keys, bounds, columns = self._proposer(words)
        logits = self._ranker.logits(columns)
        typed_so = np.exp(columns["prior"]) + columns["share_of_sightings"] + columns["in_chat"]
        fits = np.add.reduceat(typed_so.clip(max=1) * np.exp(columns["frequency"]), bounds[:-1])
        spans = map(slice, bounds[:-1].tolist(), bounds[1:].tolist())
        found = []
        for word, span, fit in zip(words, spans, fits.tolist(), strict=True):
            chances, is_listed = softmax(logits[span]), columns["in_chat"][span] > 0
            if is_listed.any() and not word.is_capitals:
                # The ranker's dev text has little chat, so it trusts that list too little.
                listed = softmax(np.where(is_listed, logits[span], -np.inf))
                chances += _CHAT_SHARE * (listed - chances)
            found.append(Spellings.best_of(keys[span], chances, fit))
        return found


class RomanSpeller:
    """What people were seen to type wins over the network, as their number grows."""

    def __init__(self, transducer: Transducer, tables: TransliterationTables) -> None:
        self._transducer = transducer
        self._tables = tables
        self._romans: dict[str, tuple[str, ...]] = {}  # the counts stay in the tables, for memory
        for roman, seen in tables.sightings.items():
            for native in seen:
                self._romans[native] = (*self._romans.get(native, ()), roman)

    def _sightings(self, native: str) -> dict[str, float]:
        counts = self._tables.sightings
        seen: dict[str, float] = {r: counts[r][native] for r in self._romans.get(native, ())}
        if usual := self._tables.usual.get(native):
            seen[usual] = sum(seen.values()) + _NETWORK_AS_SIGHTINGS
        return seen

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        found = []
        for word, written in zip(words, self._transducer([w.key for w in words]), strict=True):
            seen = self._sightings(word.key)
            keys = list(dict.fromkeys([*written, *seen])) or [word.key]
            weights = np.array(
                [seen.get(k, 0) + _NETWORK_AS_SIGHTINGS * written.get(k, _UNPROPOSED) for k in keys]
            )
            found.append(Spellings.best_of(keys, weights / weights.sum()))
        return found
