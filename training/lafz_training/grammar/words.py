"""The tagger's words: what it reads of each, and the forms that each may take."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.grammar import CHANGES, Change
from lafz.languages.language import Agreement
from lafz.text.sentences import SENTENCE_ENDS
from lafz.text.tokens import UNKNOWN
from lafz_training.data.corpus import Corpus
from lafz_training.networks.tagger import COUNT_STEPS

FORMS = 8  # the word itself, and its commonest other forms

_MAX_WORDS, _WORDS_WITH_IDS, _ENDINGS = 60_000, 7000, 600
_FEWEST_SIGHTINGS = 2
_FEWEST_OF_A_FORM, _RAREST_FORM = 3, 0.002  # the second is a share of the word's own count
_SMOOTHING, _LEVELS, _WIDEST_RATIO = 4, 3, 4

Features = frozenset[str]


class Words:
    """A row for each word, the commonest first. Spellings that mean the same form share one."""

    def __init__(self, corpus: Corpus, rules: Agreement, misspelt: Container[str]) -> None:
        folds = [(re.compile(typed), usual) for typed, usual in rules.same.items()]
        by_word: dict[str, Counter[str]] = {}
        for key, count in zip(corpus.keys, np.bincount(corpus.stream).tolist(), strict=False):
            word = key
            for typed, usual in folds:
                word = typed.sub(usual, word)
            by_word.setdefault(word, Counter())[key] = count
        by_word.pop(UNKNOWN, None)
        ranked = sorted(by_word, key=lambda word: -by_word[word].total())[:_MAX_WORDS]
        self.words = [UNKNOWN, *(w for w in ranked if by_word[w].total() >= _FEWEST_SIGHTINGS)]
        self._row = {word: row for row, word in enumerate(self.words)}
        usual_spellings = [UNKNOWN, *(by_word[w].most_common(1)[0][0] for w in self.words[1:])]
        self.rows = {key: row for row, key in enumerate(usual_spellings)}
        self.rows |= {key: self._row[word] for word in self.words[1:] for key in by_word[word]}
        self.stream = self.encode(corpus.keys)[corpus.stream]
        self.is_end = np.array([word in SENTENCE_ENDS for word in self.words])
        self._counts = np.bincount(self.stream, minlength=len(self.words))
        self._add_ids(rules)
        self._count_neighbours(len(rules.signs) + 1)
        is_right = [spelling not in misspelt for spelling in usual_spellings]
        self._add_forms(rules, is_right)

    def encode(self, keys: Sequence[str]) -> NDArray[np.int32]:
        return np.array([self.rows.get(key, 0) for key in keys], np.int32)

    def describe(self, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        return self._described(rows, self._neighbours[rows], self._counts[rows])

    def describe_in_corpus(self, positions: NDArray[np.intp]) -> NDArray[np.int32]:
        """Leave out each token's own sighting, or a rare word would give its neighbours away."""
        rows, each = self.stream[positions], np.arange(len(positions))
        neighbours = self._neighbours[rows]
        for side, step in enumerate((-1, 1)):
            neighbours[
                each, side, self._signs[self.stream.take(positions + step, mode="wrap")]
            ] -= 1
        described = self._described(rows, neighbours, self._counts[rows] - 1)
        described[self._counts[rows] <= _FEWEST_SIGHTINGS] = self.describe(np.zeros(1, np.int32))
        return described

    def _described(
        self, rows: NDArray[np.int32], neighbours: NDArray[np.float32], counts: NDArray[np.intp]
    ) -> NDArray[np.int32]:
        """Its ids, how much more often than usual each sign is beside it, and its log count.

        The signs before a noun show its gender, even if it is too rare to learn a vector for.
        """
        expected = self._shares * (counts[:, None, None] + _SMOOTHING)
        ratios = np.log((neighbours + _SMOOTHING * self._shares) / expected)
        levels = _LEVELS * ratios.clip(-_WIDEST_RATIO, _WIDEST_RATIO).reshape(len(rows), -1)
        numbers = (
            np.column_stack([levels, COUNT_STEPS * np.log(counts.clip(1))]) * (rows > 0)[:, None]
        )
        return np.column_stack([self._ids[rows], np.rint(numbers)]).astype(np.int32)

    def _add_ids(self, rules: Agreement) -> None:
        """The first ids mean the same in every language, so one tagger can start from another."""
        patterns = list(map(re.compile, rules.signs))
        matches = (
            next((i for i, p in enumerate(patterns, 1) if p.fullmatch(w)), 0) for w in self.words
        )
        self._signs = np.array(list(matches))
        shared = rules.shared_words.split()
        self.shared_ids = len(patterns) + 1 + len(shared)
        endings = Counter(f"-{word[-size:]}" for word in self.words for size in (1, 2, 3))
        own = [
            *(ending for ending, _ in endings.most_common(_ENDINGS)),
            *self.words[:_WORDS_WITH_IDS],
        ]
        ids = {name: i for i, name in enumerate(own, self.shared_ids)}
        ids |= {word: i for i, word in enumerate(shared, len(patterns) + 1)}
        self.id_count = self.shared_ids + len(own)

        def ending_id(word: str) -> int:
            return next(filter(None, (ids.get(f"-{word[-size:]}") for size in (3, 2, 1))), 0)

        listed = [(ids.get(word, 0), ending_id(word)) for word in self.words]
        self._ids = np.column_stack([listed, self._signs])

    def _count_neighbours(self, signs: int) -> None:
        sides = [
            np.bincount(
                self.stream * signs + np.roll(self._signs[self.stream], step),
                None,
                len(self.words) * signs,
            )
            for step in (1, -1)
        ]
        self._neighbours = np.stack([side.reshape(-1, signs) for side in sides], 1).astype(
            np.float32
        )
        self._shares = (self._neighbours.sum(0) + 1) / len(self.stream)

    def _add_forms(self, rules: Agreement, is_right: Sequence[bool]) -> None:
        """`kinds` numbers each pair of features, such as "feminine for masculine"."""
        others: dict[int, dict[int, tuple[Features, Features]]] = {}
        for paradigm in self._paradigms(rules):
            for (typed, had), (meant, has) in permutations(paradigm, 2):
                fewest = max(_FEWEST_OF_A_FORM, _RAREST_FORM * self._counts[typed])
                if is_right[meant] and meant != typed and self._counts[meant] >= fewest:
                    others.setdefault(typed, {}).setdefault(meant, (had, has))
        self.forms = np.zeros((len(self.words), FORMS), np.int32)
        self.changes, self.kinds = np.zeros_like(self.forms, np.uint8), np.zeros_like(self.forms)
        kinds: dict[tuple[Features, Features], int] = {}
        for typed, forms in others.items():
            self.forms[typed, 0] = typed
            for column, meant in enumerate(sorted(forms)[: FORMS - 1], 1):
                self.forms[typed, column] = meant
                self.changes[typed, column] = CHANGES.index(_change(*forms[meant]))
                self.kinds[typed, column] = kinds.setdefault(forms[meant], len(kinds))

    def _paradigms(self, rules: Agreement) -> Iterator[list[tuple[int, Features]]]:
        """Yield each set of forms that the corpus has. A listed word has no forms by its ending."""
        taken = set(rules.never.split())
        for group in map(_forms_of, rules.words):
            taken.update(group)
            yield [(self._row[word], group[word]) for word in group if word in self._row]
        for group in map(_forms_of, rules.endings):
            stems = {w[: len(w) - len(end)] for w in self.words for end in group if w.endswith(end)}
            for stem in sorted(stem for stem in stems if len(stem) > 1 or stem in ("आ", "آ")):
                found = (
                    end for end in group if stem + end in self._row and stem + end not in taken
                )
                yield [(self._row[stem + end], group[end]) for end in found]


def _forms_of(group: str) -> dict[str, Features]:
    pairs = (entry.split(":") for entry in group.split())
    return {form: frozenset(features.split(".")) for form, features in pairs}


def _change(had: Features, has: Features) -> Change:
    differing = had ^ has
    if differing >= {"m", "f"}:
        return "gender"
    if len(differing & set("123")) > 1:
        return "person"
    return "case" if "obl" in differing else "number"
