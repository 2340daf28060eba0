"""Find the words that make an excerpt harmful."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lafz.jobs.moderation.schema import HarmfulSpan
from lafz.languages import personal_words
from lafz.runtime.classification.classifier import Classifier
from lafz.runtime.classification.scanning import Scan
from lafz.runtime.components import Components
from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz.text.tokens import Kind, Token, is_punctuation, keys_of

_SELF_HARM = CATEGORIES.index(SELF_HARM)
_OF_ABUSE = [index for index in range(len(CATEGORIES)) if index != _SELF_HARM]
_ONE_TOKEN = np.array([0, 1], np.int32)
# One word can be these. The other categories are in what a whole phrase says.
_OF_WORDS = [CATEGORIES.index("insult"), CATEGORIES.index("profanity")]
_ABUSIVE_ALONE = 2.0  # log-odds, by the sparse branch
_WORSE_TOGETHER = 0.5  # log-odds, likewise
_FUNCTION_WORDS = 200  # the commonest words, which are never abuse alone
_LONGER_PHRASE_COST = 0.01  # of probability, for each token


class _Excerpt(NamedTuple):
    start: int
    end: int
    probabilities: list[float]  # of each category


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
        tokens, reached = scan.tokens, _reached(scan, thresholds)
        if not (tokens and self._sparse and reached):
            return []
        singles = np.arange(len(tokens), dtype=np.int32)[:, None] + _ONE_TOKEN
        alone = self._sparse.logits_of_runs(keys_of(tokens), singles)
        abuse = alone[:, self._abusive].tolist()
        words = self._abusive_words(
            tokens, [e for c in _OF_WORDS for e in reached.get(c, ())], abuse
        )
        words += self._first_halves(tokens, set(words), abuse)
        highest = scan.probabilities[:, 1:].max(0)
        of_words = max(_OF_WORDS, key=lambda category: (category in reached, highest[category]))
        spans = [_span(tokens, index, index + 1, of_words) for index in words]
        for category, excerpts in reached.items():
            if category in _OF_WORDS and category != of_words:
                continue
            output = 2 + category if category == _SELF_HARM else self._abusive
            for start, end in _phrases(excerpts, category, words if category in _OF_WORDS else ()):
                gains = (alone[start:end, output] - self._sparse.biases[output]).tolist()
                first, last = _core(tokens[start:end], gains)
                spans.append(_span(tokens, start + first, start + last, category))
        return spans

    def _first_halves(
        self, tokens: Sequence[Token], words: set[int], alone: Sequence[float]
    ) -> list[int]:
        """Much abuse is two words, as "son of a dog" is in these languages. Find the first too."""
        assert self._sparse
        firsts = [
            index - 1
            for index in words
            if index
            and index - 1 not in words
            and tokens[index - 1].kind is Kind.WORD
            and tokens[index - 1].key not in self._personal
            and not self._is_offensive(tokens[index].key)
        ]
        if not firsts:
            return []
        pairs = self._sparse.logits([keys_of(tokens[i : i + 2]) for i in firsts])
        together = zip(firsts, pairs[:, self._abusive].tolist(), strict=True)
        return [index for index, odds in together if odds > alone[index + 1] + _WORSE_TOGETHER]

    def _abusive_words(
        self, tokens: Sequence[Token], excerpts: Sequence[_Excerpt], alone: Sequence[float]
    ) -> list[int]:
        """Find the words of these excerpts that are abusive alone, or else the worst one."""
        odds = {}
        for index in set().union(*(range(start, end) for start, end, _ in excerpts)):
            token = tokens[index]
            if self._is_offensive(token.key):
                odds[index] = math.inf
            elif alone[index] > 0 and token.key not in self._function_words and _may_abuse(token):
                odds[index] = alone[index]
        worst = max(odds.values(), default=0)
        return [index for index, one in odds.items() if one > _ABUSIVE_ALONE or one == worst]


def _may_abuse(token: Token) -> bool:
    return token.kind in (Kind.WORD, Kind.SYMBOL) and not is_punctuation(token)


def _reached(scan: Scan, thresholds: Sequence[float]) -> dict[int, list[_Excerpt]]:
    """Return the excerpts that reach each category's threshold.

    Abuse may be sure while its kind is not, so it also counts for its likeliest category.
    """
    reached: dict[int, list[_Excerpt]] = {}
    is_near = scan.probabilities.max(1) >= min(thresholds)
    rows = zip(scan.excerpts[is_near].tolist(), scan.probabilities[is_near].tolist(), strict=True)
    for (start, end), (abuse, *probabilities) in rows:
        excerpt = _Excerpt(start, end, probabilities)
        likeliest = max(_OF_ABUSE, key=probabilities.__getitem__)
        for category, threshold in enumerate(thresholds):
            if probabilities[category] >= threshold or (
                category == likeliest and abuse >= threshold
            ):
                reached.setdefault(category, []).append(excerpt)
    return reached


def _phrases(
    excerpts: Sequence[_Excerpt], category: int, marked: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """Yield the short and likely excerpts first, and none that overlaps what is already marked."""

    def cost(one: _Excerpt) -> float:
        return _LONGER_PHRASE_COST * (one.end - one.start) - one.probabilities[category]

    taken = set(marked)
    for start, end, _ in sorted(excerpts, key=cost):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            yield start, end


def _core(tokens: Sequence[Token], gains: Sequence[float]) -> tuple[int, int]:
    """Return the run within an excerpt whose words add most to its score."""
    best, best_sum, first, total = (0, len(tokens)), 0.0, 0, 0.0
    for index, token in enumerate(tokens):
        if is_punctuation(token):
            continue
        if total <= 0:
            first, total = index, 0.0
        if (total := total + gains[index]) > best_sum:
            best, best_sum = (first, index + 1), total
    return best


def _span(tokens: Sequence[Token], start: int, end: int, category: int) -> HarmfulSpan:
    return HarmfulSpan(tokens[start].start, tokens[end - 1].end, CATEGORIES[category])
