"""Decide which words to flag, what to suggest for them, and which suggestions to apply."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon
from lafz.bundles.manifest import Spelling
from lafz.jobs.arrays import places_by
from lafz.jobs.results import Misspelling, Suggestion
from lafz.jobs.spelling.candidates import FIRST_CANDIDATE, Candidates, KnownWords
from lafz.jobs.spelling.doubts import LIKELIER_THAN_NOT, Doubt, DoubtFinder, Suspicion
from lafz.jobs.spelling.judges import Judge
from lafz.text.forms import match_capitals
from lafz.text.tokens import Kind, Token, settle, tokenise

Method = Literal["hybrid", "cosine"]
_Ranked = list[tuple[str, float, float]]  # key, score, similarity

_SPARE_NEIGHBOURS = 50  # so that a list is still full once offensive words have left it
_COST_OF_A_WRONG_SPACE = 1 / 3  # against a wrong word, since every letter stays


class Checking(NamedTuple):
    text: str
    tokens: Sequence[Token]
    method: Method = "hybrid"
    top_k: int = 5
    known_words: Sequence[str] = ()
    allow_offensive: bool = False
    context: bool = True


class SpellChecker:
    def __init__(
        self, finder: DoubtFinder, judge: Judge, spelling: Spelling, lexicon: Lexicon
    ) -> None:
        self._finder, self._judge, self._spelling, self._lexicon = finder, judge, spelling, lexicon

    def check(self, checkings: Sequence[Checking]) -> list[list[Misspelling]]:
        """Texts with the same known words have their rare words weighed together."""
        errors: dict[int, list[Misspelling]] = {}
        for entries, places in places_by(tuple(c.known_words) for c in checkings).items():
            known = self._known(entries)
            texts = [[token.key for token in checkings[at].tokens] for at in places]
            for at, keys, rare in zip(
                places, texts, self._finder.doubts(texts, known), strict=True
            ):
                doubts = self._judge(keys, rare, known) if checkings[at].context else rare
                errors[at] = self._errors(checkings[at], doubts, known)
        return [errors[at] for at in range(len(checkings))]

    def _errors(
        self, checking: Checking, doubts: Iterable[Doubt], known: KnownWords
    ) -> list[Misspelling]:
        doubts = sorted(flagged(doubts, self._spelling.flag_above), key=lambda d: d.position)
        offers = [self._offer(checking, doubt, known) for doubt in doubts]
        unmeasured = [
            (doubt.candidates.typed, key)
            for doubt, (ranked, _) in zip(doubts, offers, strict=True)
            for key, _, similarity in ranked
            if math.isnan(similarity)
        ]
        late = dict(zip(unmeasured, self._finder.candidates.similarities(unmeasured), strict=True))
        errors = []
        for doubt, (ranked, applied) in zip(doubts, offers, strict=True):
            start, end = checking.tokens[doubt.position].start, checking.tokens[doubt.end - 1].end
            typed = checking.text[start:end]
            suggestions = [
                Suggestion(
                    self._as_written(key, typed, known),
                    score,
                    late.get((doubt.candidates.typed, key), similarity),
                )
                for key, score, similarity in ranked
            ]
            errors.append(Misspelling(typed, start, end, applied, suggestions))
        return errors

    def _offer(self, checking: Checking, doubt: Doubt, known: KnownWords) -> tuple[_Ranked, bool]:
        """The suggestions, and whether to apply the first."""
        typed = doubt.candidates.typed
        ranked = _by_chance(doubt.candidates, doubt.chances[FIRST_CANDIDATE:])
        # Settled before any word is withheld, so that no runner-up is applied in its place.
        certain = [
            key
            for key, chance, _ in ranked[:1]
            if chance > least_to_apply(typed, key, self._spelling.apply_above)
        ]
        if checking.method == "cosine" and doubt.suspicion is not Suspicion.APART:
            ranked = self._by_cosine(typed, known, checking.top_k)
        withheld = frozenset() if checking.allow_offensive else self._lexicon.offensive
        ranked = [row for row in ranked if row[0] not in withheld or row[0] in known.forms]
        return ranked[: checking.top_k], bool(ranked) and ranked[0][0] in certain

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
