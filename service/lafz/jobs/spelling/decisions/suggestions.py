"""Word each flagged suspect as an error, with its suggestions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from lafz.jobs.spelling.candidates.finder import CandidateFinder
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.decisions.flagging import Limits
from lafz.jobs.spelling.decisions.safe_fixes import SafeFixes
from lafz.jobs.spelling.findings import (
    SPELLING_MESSAGES,
    SPELLING_RULE,
    Finding,
    FindingKind,
    Suggestion,
)
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.jobs.spelling.suspects import FIRST_CANDIDATE, Suspect, Suspicion
from lafz.runtime.components import Components
from lafz.text.forms import match_capitals
from lafz.text.tokens import Kind, Token

_Ranked = list[tuple[str, float, float]]  # key, score, similarity

_SPARE_NEIGHBOURS = 50  # so that a list is still full once offensive words have left it


@dataclass(frozen=True)
class Suggester:
    """Turns the flagged suspects of one text into findings."""

    request: SpellcheckRequest
    tokens: Sequence[Token]
    known: KnownWords
    components: Components
    finder: CandidateFinder
    limits: Limits
    safe_fixes: SafeFixes
    is_careless: bool

    def __call__(self, suspects: Sequence[Suspect]) -> list[Finding]:
        offers = [self._offer(suspect) for suspect in suspects]
        unmeasured = [
            (suspect.candidates.typed, key)
            for suspect, (ranked, _) in zip(suspects, offers, strict=True)
            for key, _, similarity in ranked
            if math.isnan(similarity)
        ]
        late = dict(zip(unmeasured, self.finder.similarities(unmeasured), strict=True))
        errors = []
        for suspect, (ranked, applied) in zip(suspects, offers, strict=True):
            start, end = self.tokens[suspect.position].start, self.tokens[suspect.end - 1].end
            typed = self.request.text[start:end]
            suggestions = [
                Suggestion(
                    self._as_written(key, typed) + self._colon(suspect, key),
                    score,
                    late.get((suspect.candidates.typed, key), similarity),
                )
                for key, score, similarity in ranked
            ]
            if self.limits.is_one_word and suggestions and suggestions[0].word.endswith(":"):
                suggestions, applied = _with_and_without_colon(suggestions), False
            kind, confidence = self._kind(suspect), suspect.error_probability
            details = kind, confidence, SPELLING_RULE, SPELLING_MESSAGES[kind]
            errors.append(Finding(typed, start, end, applied, suggestions, *details))
        return errors

    def _offer(self, suspect: Suspect) -> tuple[_Ranked, bool]:
        """Return the suggestions, and whether to apply the first."""
        request, (typed, keys, similarities) = self.request, suspect.candidates
        rows = zip(keys, suspect.probabilities[FIRST_CANDIDATE:], similarities, strict=True)
        ranked = sorted(rows, key=itemgetter(1), reverse=True)
        # Decide this before offensive words are withheld, so that a runner-up is never applied
        # instead.
        certain = [key for key, _, _ in ranked[:1] if self._is_safe(suspect)]
        if request.method == "cosine" and keys and suspect.suspicion is not Suspicion.SPLIT:
            ranked = self._by_cosine(typed)
        withheld = (
            frozenset() if request.allow_offensive else self.components.vocabulary.lexicon.offensive
        )
        ranked = [row for row in ranked if row[0] not in withheld or row[0] in self.known.forms]
        return ranked[: request.top_k], bool(ranked) and ranked[0][0] in certain

    def _is_safe(self, suspect: Suspect) -> bool:
        """A capital letter within a sentence may show a name."""
        is_capital = self.request.text[self.tokens[suspect.position].start].isupper()
        follows_a_word = (
            suspect.position > 0 and self.tokens[suspect.position - 1].kind is Kind.WORD
        )
        return self.safe_fixes.is_safe(suspect, is_capital and follows_a_word, self.is_careless)

    def _kind(self, suspect: Suspect) -> FindingKind:
        if not self.limits.has_correction(suspect):
            return "unknown"
        typed, best = suspect.candidates.typed, suspect.best_candidate
        if best.replace(" ", "") == typed.replace(" ", ""):
            return "spacing"
        if self._colon(suspect, best) and best == typed[:-1]:
            return "punctuation"
        if self.safe_fixes.is_style(typed, best):
            return "style"
        return "confusion" if suspect.suspicion is Suspicion.REAL_WORD else "misspelling"

    def _colon(self, suspect: Suspect, key: str) -> str:
        """Return ":" if the typed word's last visarga stands for a colon, and otherwise nothing."""
        last = suspect.candidates.typed[-1]
        is_lost = last in self.components.tokeniser.visargas and last not in key
        return ":" if is_lost and suspect.suspicion is not Suspicion.LISTED else ""

    def _by_cosine(self, typed: str) -> _Ranked:
        nearest = self.finder.nearest(typed, self.known, self.request.top_k + _SPARE_NEIGHBOURS)
        return [
            (key, max(0.0, similarity), similarity)
            for key, similarity in zip(nearest.keys, nearest.similarities, strict=True)
        ]

    def _as_written(self, key: str, typed: str) -> str:
        words = [
            self.known.forms.get(w) or self.components.vocabulary.lexicon.display(w)
            for w in key.split(" ")
        ]
        return match_capitals(" ".join(words), typed)


def _with_and_without_colon(suggestions: list[Suggestion]) -> list[Suggestion]:
    """Offer both forms, since after a lone word nothing shows whether a colon was meant."""
    first = replace(suggestions[0], score=suggestions[0].score / 2)
    both = [replace(first, word=first.word.removesuffix(":")), first, *suggestions[1:]]
    return sorted(both, key=lambda one: -one.score)[: len(suggestions)]
