"""Find the words that make an excerpt harmful."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.jobs.moderation.schema import HarmfulSpan
from lafz.languages import personal_words
from lafz.runtime.classification.classifier import Classifier
from lafz.runtime.classification.scanning import Scan
from lafz.runtime.components import Components
from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz.text.tokens import Kind, Token, is_punctuation, keys_of

_SELF_HARM = CATEGORIES.index(SELF_HARM)
# One word can be these. The other categories are in what a whole phrase says.
_OF_WORDS = [CATEGORIES.index("insult"), CATEGORIES.index("profanity")]
_ABUSIVE_ALONE = 2.0  # log-odds, by the sparse branch
_WORSE_TOGETHER = 0.5  # log-odds, likewise
_FUNCTION_WORDS = 200  # the commonest words, which are never abuse alone
_LONGER_PHRASE_COST = 0.01  # of probability, for each token


class SpanFinder:
    def __init__(self, components: Components, classifier: Classifier) -> None:
        task = classifier.task
        self._sparse, self._is_offensive = classifier.sparse, components.withheld.is_offensive
        self._abusive = 1 - task.labels.index(str(task.harmless))
        top_words = components.vocabulary.top_words
        self._function_words = {top_words[i] for i in range(min(_FUNCTION_WORDS, len(top_words)))}
        self._personal = set(personal_words(components.manifest.language))
        self._function_words |= self._personal

    def __call__(self, scan: Scan, thresholds: Sequence[float]) -> list[HarmfulSpan]:
        reached = _reached(scan.probabilities, np.array(thresholds))
        if not (scan.tokens and self._sparse and reached.any()):
            return []
        singles = np.arange(len(scan.tokens), dtype=np.int32)[:, None] + np.array([0, 1], np.int32)
        alone = self._sparse.logits_of_runs(keys_of(scan.tokens), singles)
        is_word_span = self._abusive_words(
            scan, np.asarray(reached[:, _OF_WORDS].any(1)), alone[:, self._abusive]
        )
        self._add_first_halves(scan.tokens, is_word_span, alone[:, self._abusive])
        of_words = max(
            _OF_WORDS, key=lambda c: (reached[:, c].any(), scan.probabilities[:, 1 + c].max())
        )
        spans = [_span(scan.tokens, i, i + 1, of_words) for i in is_word_span.nonzero()[0].tolist()]
        for category in np.flatnonzero(reached.any(0)).tolist():
            if category in _OF_WORDS and category != of_words:
                continue
            output = 2 + category if category == _SELF_HARM else self._abusive
            gains = alone[:, output] - self._sparse.biases[output]
            is_taken = is_word_span & (category in _OF_WORDS)
            for start, end in _phrases(scan, reached[:, category], category, is_taken):
                spans.append(_span(scan.tokens, *_core(scan.tokens, gains, start, end), category))
        return spans

    def _add_first_halves(
        self, tokens: Sequence[Token], marks: NDArray[np.bool_], alone: NDArray[np.float64]
    ) -> None:
        """Much abuse is two words, as "son of a dog" is in these languages. Mark the first too."""
        assert self._sparse
        for index in np.flatnonzero(marks[1:] & ~marks[:-1]).tolist():
            first, second = pair = tokens[index : index + 2]
            if first.kind is Kind.WORD and not self._is_offensive(second.key):
                together = self._sparse.logits([keys_of(pair)])[0, self._abusive]
                is_personal = first.key in self._personal
                marks[index] = together > alone[index + 1] + _WORSE_TOGETHER and not is_personal

    def _abusive_words(
        self, scan: Scan, is_chosen: NDArray[np.bool_], alone: NDArray[np.float64]
    ) -> NDArray[np.bool_]:
        """Mark the words of the chosen excerpts that are abusive alone, or else the worst one."""
        marks = np.zeros(len(scan.tokens), bool)
        for start, end in scan.excerpts[is_chosen].tolist():
            marks[start:end] = True
        odds = np.full(len(marks), -np.inf)
        for index in marks.nonzero()[0].tolist():
            token = scan.tokens[index]
            if self._is_offensive(token.key):
                odds[index] = np.inf
            elif token.kind in (Kind.WORD, Kind.SYMBOL) and not is_punctuation(token):
                odds[index] = -np.inf if token.key in self._function_words else alone[index]
        return np.asarray((odds > _ABUSIVE_ALONE) | ((odds == odds.max()) & (odds > 0)))


def _reached(
    probabilities: NDArray[np.float64], thresholds: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Mark each excerpt's categories.

    Abuse may be sure while its kind is not, so it also counts for its likeliest category.
    """
    reached = probabilities[:, 1:] >= thresholds
    of_abuse = np.where(np.arange(len(CATEGORIES)) == _SELF_HARM, -1, probabilities[:, 1:])
    likeliest = of_abuse.argmax(1)
    reached[np.arange(len(reached)), likeliest] |= probabilities[:, 0] >= thresholds[likeliest]
    return reached


def _phrases(
    scan: Scan, is_chosen: NDArray[np.bool_], category: int, is_taken: NDArray[np.bool_]
) -> Iterator[tuple[int, int]]:
    """Yield the short and likely excerpts first, and none that overlaps what is already marked."""
    excerpts = scan.excerpts[is_chosen]
    costs = (
        _LONGER_PHRASE_COST * np.diff(excerpts)[:, 0] - scan.probabilities[is_chosen, 1 + category]
    )
    for start, end in excerpts[costs.argsort(kind="stable")].tolist():
        if not is_taken[start:end].any():
            is_taken[start:end] = True
            yield start, end


def _core(
    tokens: Sequence[Token], gains: NDArray[np.float64], start: int, end: int
) -> tuple[int, int]:
    """Return the run within an excerpt whose words add most to its score."""
    best, best_sum, first, total = (start, end), 0.0, start, 0.0
    for index in range(start, end):
        if is_punctuation(tokens[index]):
            continue
        if total <= 0:
            first, total = index, 0.0
        if (total := total + gains[index]) > best_sum:
            best, best_sum = (first, index + 1), total
    return best


def _span(tokens: Sequence[Token], start: int, end: int, category: int) -> HarmfulSpan:
    return HarmfulSpan(tokens[start].start, tokens[end - 1].end, CATEGORIES[category])
