"""A word's spellings in the other script, with no regard to its neighbours."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.kernels import constant
from lafz.runtime.sessions.ranker import Ranker
from lafz.runtime.transliteration.tables import Tables
from lafz.runtime.transliteration.transducer import Transducer
from lafz.runtime.words.vocabulary import Vocabulary

MAX_SPELLINGS = constant("MAX_SPELLINGS")

_UNPROPOSED = 1e-5  # the probability of a spelling that the network's search did not reach
_LONGEST_ABBREVIATION = 5
_NETWORK_AS_SIGHTINGS = 2
_CHAT_SHARE = 0.5
# In log counts. The more often a word was seen as a native one, the commoner it must be in English.
_COMMON_ENGLISH, _ENGLISH_PER_SIGHTING = 15.5, 3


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
    probabilities: Sequence[float]
    fit: float = 1.0  # how often a corpus has a word that would be typed so

    @classmethod
    def best_of(cls, keys: Sequence[str], weights: Sequence[float], fit: float = 1) -> "Spellings":
        best = sorted(range(len(keys)), key=weights.__getitem__, reverse=True)[:MAX_SPELLINGS]
        total = sum(weights)
        return cls([keys[i] for i in best], [weights[i] / total for i in best], fit)


class _Features(NamedTuple):
    prior: float
    best_prior: float
    sightings: float
    share_of_sightings: float
    all_sightings: float
    in_chat: bool
    spelt_out: bool
    capitals: bool
    length: float
    frequency: float
    count_: float
    known: bool
    two_words: bool
    listed: bool
    validated: bool
    name: bool
    misspelt: bool
    english: float  # the log count of the English word that is spelt as typed
    by_sound: float  # 1 for that word's likeliest spelling, and less for its others
    in_names: bool
    titled: int
    variant: bool  # it is the marked one of two accepted spellings


# `count_` has its underscore only because a tuple has a method `count`.
FEATURES = [name.removesuffix("_") for name in _Features._fields]

Proposals = dict[str, _Features]  # from each spelling to its features


class Proposer:
    """Proposes native spellings of Roman words, from the network and the tables, with features."""

    def __init__(
        self,
        transducer: Callable[[Sequence[str]], list[dict[str, float]]],
        tables: Tables,
        vocabulary: Vocabulary,
        normalise: Callable[[str], str],
        variants: Iterable[str],
    ) -> None:
        self._variant = re.compile("|".join(variants) or "(?!)")
        self._transducer, self._tables = transducer, tables
        self._vocabulary, self._normalise = vocabulary, normalise

    def __call__(self, words: Sequence[Typed]) -> list[Proposals]:
        return list(map(self._proposals, words, self._transducer([word.key for word in words])))

    def _proposals(self, word: Typed, written: dict[str, float]) -> Proposals:
        proposed: dict[str, float] = {}
        for spelling, probability in written.items():
            if key := self._normalise(spelling).strip():
                proposed[key] = proposed.get(key, 0) + probability
        seen, chat = self._tables.sightings.get(word.key, {}), self._tables.chat.get(word.key, [])
        spelt_out, total, found = self._spelt_out(word), sum(seen.values()), {}
        best_prior = math.log(max(proposed.values(), default=0) + _UNPROPOSED)
        vocabulary, lexicon = self._vocabulary, self._vocabulary.lexicon
        english, by_sound = self._tables.english.get(word.key, (0.0, []))
        names = self._tables.names.get(word.key, [])
        for key in dict.fromkeys(
            [*proposed, *seen, *chat, *spelt_out, *by_sound, *names] or [word.key]
        ):
            row = self._row(key)
            marks = lexicon.marks.item(row)
            found[key] = _Features(
                prior=math.log(proposed.get(key, 0) + _UNPROPOSED),
                best_prior=best_prior,
                sightings=math.log1p(seen.get(key, 0)),
                share_of_sightings=seen.get(key, 0) / (total + 1),
                all_sightings=math.log1p(total),
                in_chat=key in chat,
                spelt_out=key in spelt_out,
                capitals=word.is_capitals,
                length=math.log(max(len(word.key), 1)),
                frequency=math.log1p(vocabulary.frequency(row)),
                count_=math.log1p(lexicon.counts.item(row)),
                known=row != ABSENT,
                two_words=" " in key,
                listed=marks & Mark.LISTED > 0,
                validated=marks & Mark.VALIDATED > 0,
                name=marks & Mark.NAME > 0,
                misspelt=marks & Mark.MISSPELT > 0,
                english=english,
                by_sound=1 / (1 + by_sound.index(key)) if key in by_sound else 0,
                in_names=key in names,
                titled=word.capitals % Capitals.ALL,
                variant=bool(self._variant.search(key)),
            )
        return found

    def _row(self, key: str) -> int:
        """Return a key's row in the lexicon. For a key of two words, use the rarer one's."""
        row = self._vocabulary.lexicon.row
        return (
            min(map(row, key.split()), key=self._vocabulary.frequency) if " " in key else row(key)
        )

    def _spelt_out(self, word: Typed) -> list[str]:
        names, key = self._tables.letter_names, word.key
        is_short = len(key) <= (_LONGEST_ABBREVIATION if word.is_capitals else 1)
        if not (names and is_short and key.isascii() and key.isalpha()):
            return []
        return [" ".join("".join(names[ord(letter) - ord("a")] for letter in key).split())]


class NativeSpeller:
    def __init__(self, proposer: Proposer, ranker: Ranker) -> None:
        self._proposer, self._ranker = proposer, ranker

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        proposals, found, end = self._proposer(words), [], 0
        rows = [row for proposal in proposals for row in proposal.values()]
        features = np.fromiter(chain.from_iterable(rows), np.float32).reshape(len(rows), -1)
        logits = self._ranker(features).tolist()
        for word, proposed in zip(words, proposals, strict=True):
            own = slice(end, end := end + len(proposed))
            highest = max(logits[own])
            weights = [math.exp(logit - highest) for logit in logits[own]]
            if listed := sum(compress(weights, is_listed := _listed(word, rows[own]))):
                # The ranker's dev text has little chat and few names, so it trusts them too little.
                factor = 1 + sum(weights) / listed * _CHAT_SHARE / (1 - _CHAT_SHARE)
                weights = [
                    w * factor if is_so else w for w, is_so in zip(weights, is_listed, strict=True)
                ]
            found.append(Spellings.best_of(list(proposed), weights, sum(map(_fit, rows[own]))))
        return found


def _listed(word: Typed, rows: Sequence[_Features]) -> list[bool]:
    """Mark the spellings that a list gives. A name must have a capital, or be no common word."""
    if any(in_chat := [row.in_chat and not word.is_capitals for row in rows]):
        return in_chat
    is_a_name = word.capitals is Capitals.NAME or not rows[0].all_sightings
    if any(in_names := [row.in_names and is_a_name for row in rows]):
        return in_names
    is_english = rows[0].english > _COMMON_ENGLISH + _ENGLISH_PER_SIGHTING * rows[0].all_sightings
    return [is_english and not word.is_capitals and row.by_sound > 0 and row.known for row in rows]


def _fit(row: _Features) -> float:
    typed_so = (
        math.exp(row.prior) + row.share_of_sightings + row.in_chat + row.by_sound + row.in_names
    )
    return min(typed_so, 1) * math.exp(row.frequency)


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
