"""Decide which words to flag, what to suggest for them, and which suggestions to apply."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon
from lafz.bundles.manifest import Spelling
from lafz.jobs.results import Misspelling, Suggestion
from lafz.jobs.spelling.candidates import Candidates, KnownWords
from lafz.jobs.spelling.doubts import LIKELIER_THAN_NOT, Doubt, DoubtFinder, Suspicion
from lafz.jobs.spelling.features import FIRST_CANDIDATE
from lafz.jobs.spelling.judges import Judge
from lafz.text.forms import match_capitals
from lafz.text.tokens import Kind, Token, settle, tokenise

Method = Literal["hybrid", "cosine"]
_Ranked = list[tuple[str, float, float]]  # key, score, similarity

_SPARE_NEIGHBOURS = 50  # so that a list is still full once offensive words have left it
_COST_OF_A_WRONG_SPACE = 1 / 3  # against a wrong word, since every letter stays


class SpellChecker:
    def __init__(
        self, finder: DoubtFinder, judge: Judge, spelling: Spelling, lexicon: Lexicon
    ) -> None:
        self._finder, self._judge, self._spelling, self._lexicon = finder, judge, spelling, lexicon

    def check(
        self,
        text: str,
        tokens: Sequence[Token],
        *,
        method: Method,
        top_k: int,
        known_words: Iterable[str],
        allow_offensive: bool,
        context: bool = True,
    ) -> list[Misspelling]:
        known = self._known(known_words)
        withheld = frozenset() if allow_offensive else self._lexicon.offensive - set(known.keys)
        keys = [token.key for token in tokens]
        rare = self._finder.doubts(keys, known)
        doubts = self._judge(keys, rare, known) if context else rare
        errors = []
        for doubt in flagged(doubts, self._spelling.flag_above):
            ranked = _by_chance(doubt.candidates, doubt.chances[FIRST_CANDIDATE:])
            # Settled before any word is withheld, so that no runner-up is applied in its place.
            certain = [
                key
                for key, chance, _ in ranked[:1]
                if chance > least_to_apply(doubt.candidates.typed, key, self._spelling.apply_above)
            ]
            if method == "cosine" and doubt.suspicion is not Suspicion.APART:
                ranked = self._by_cosine(doubt.candidates.typed, known, top_k)
            ranked = [row for row in ranked if row[0] not in withheld][:top_k]
            start, end = tokens[doubt.position].start, tokens[doubt.end - 1].end
            typed = text[start:end]
            suggestions = [
                Suggestion(self._as_written(key, typed, known), score, similarity)
                for key, score, similarity in ranked
            ]
            applied = bool(ranked) and ranked[0][0] in certain
            errors.append(Misspelling(typed, start, end, applied, suggestions))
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
        words = [known.forms.get(word) or self._lexicon.display(word) for word in key.split(" ")]
        return match_capitals(" ".join(words), typed)


def least_to_apply(typed: str, suggested: str, apply_above: float) -> float:
    if typed.replace(" ", "") != suggested.replace(" ", ""):
        return apply_above
    loss = _COST_OF_A_WRONG_SPACE * apply_above
    return loss / (loss + (1 - apply_above))


def flagged(doubts: Iterable[Doubt], flag_above: float) -> list[Doubt]:
    """No two overlap: two words that are one win over either word's own doubt."""
    strong = [
        doubt
        for doubt in doubts
        if doubt.always_flagged
        or doubt.chance_wrong
        > (flag_above if doubt.suspicion is Suspicion.RARE else LIKELIER_THAN_NOT)
    ]
    strong.sort(key=lambda doubt: (doubt.position - doubt.end, -doubt.chance_wrong))
    taken: set[int] = set()
    kept = []
    for doubt in strong:
        if taken.isdisjoint(span := range(doubt.position, doubt.end)):
            taken.update(span)
            kept.append(doubt)
    return kept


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
