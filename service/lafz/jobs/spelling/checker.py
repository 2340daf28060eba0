"""Decide which words to flag, what to suggest for them, and which suggestions to apply."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon
from lafz.bundles.manifest import Spelling
from lafz.jobs.results import Misspelling, Suggestion
from lafz.jobs.spelling.candidates import Candidates, KnownWords
from lafz.jobs.spelling.doubts import DoubtFinder
from lafz.jobs.spelling.features import AS_TYPED, FIRST_CANDIDATE
from lafz.text.forms import match_capitals
from lafz.text.tokens import Kind, Token, settle, tokenise

Method = Literal["hybrid", "cosine"]
_Ranked = list[tuple[str, float, float]]  # key, score, similarity

_SPARE_NEIGHBOURS = 50  # so that a list is still full once offensive words have left it


class SpellChecker:
    def __init__(self, finder: DoubtFinder, spelling: Spelling, lexicon: Lexicon) -> None:
        self._finder, self._spelling, self._lexicon = finder, spelling, lexicon

    def check(
        self,
        text: str,
        tokens: Sequence[Token],
        *,
        method: Method,
        top_k: int,
        known_words: Iterable[str],
        allow_offensive: bool,
    ) -> list[Misspelling]:
        known = self._known(known_words)
        withheld = frozenset() if allow_offensive else self._lexicon.offensive - set(known.keys)
        errors = []
        for doubt in self._finder.doubts([token.key for token in tokens], known):
            chances = doubt.chances(self._spelling.context_weights)
            if not doubt.always_flagged and 1 - chances[AS_TYPED] <= self._spelling.flag_above:
                continue
            ranked = _by_chance(doubt.candidates, chances[FIRST_CANDIDATE:])
            # Settled before any word is withheld, so that no runner-up is applied in its place.
            certain = [key for key, chance, _ in ranked[:1] if chance > self._spelling.apply_above]
            if method == "cosine":
                ranked = self._by_cosine(doubt.candidates.typed, known, top_k)
            ranked = [row for row in ranked if row[0] not in withheld][:top_k]
            token = tokens[doubt.position]
            typed = text[token.start : token.end]
            suggestions = [
                Suggestion(self._as_written(key, typed, known), score, similarity)
                for key, score, similarity in ranked
            ]
            applied = bool(ranked) and ranked[0][0] in certain
            errors.append(Misspelling(typed, token.start, token.end, applied, suggestions))
        return sorted(errors, key=lambda error: error.start)

    def _known(self, entries: Iterable[str]) -> KnownWords:
        """An entry is read as text is, so it matches however it is encoded or capitalised."""
        forms = {
            token.key: entry[token.start : token.end]
            for entry in entries
            for token in settle(tokenise(entry), self._lexicon.count)
            if token.kind is Kind.WORD
        }
        return KnownWords(forms, self._finder.outliner)

    def _by_cosine(self, typed: str, known: KnownWords, top_k: int) -> _Ranked:
        nearest = self._finder.candidates.nearest(typed, known, top_k + _SPARE_NEIGHBOURS)
        return [
            (key, max(0.0, similarity), similarity)
            for key, similarity in zip(nearest.keys, nearest.similarities.tolist(), strict=True)
        ]

    def _as_written(self, key: str, typed: str, known: KnownWords) -> str:
        return match_capitals(known.forms.get(key) or self._lexicon.display(key), typed)


def apply_corrections(text: str, errors: Sequence[Misspelling]) -> str:
    pieces, end = [], 0
    for error in errors:
        if error.applied:
            pieces += [text[end : error.start], error.suggestions[0].word]
            end = error.end
    return "".join([*pieces, text[end:]])


def _by_chance(candidates: Candidates, chances: NDArray[np.float64]) -> _Ranked:
    rows = zip(candidates.keys, chances.tolist(), candidates.similarities.tolist(), strict=True)
    return sorted(rows, key=lambda row: -row[1])
