"""Learn how often writers make each kind of error, and how sure the tagger must be to flag one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from lafz.bundles.grammar import CHANGES
from lafz.bundles.manifest import Scores
from lafz.languages.language import Agreement
from lafz.text.sentences import sentence_lengths
from lafz_training.grammar.batches import planted
from lafz_training.grammar.words import Words
from lafz_training.toolkit.spelling import Tagger

Rows = NDArray[np.int32]

_SHARE_PLANTED = 0.01
_REAL_WEIGHT = 4  # real errors are few, and worth more than planted ones
_SHARE_OF_A_NOUN = 0.15  # of its sightings that are before a postposition
# In log-odds. A noun's other gender is another word, and other words agree with the noun.
_ANOTHER_NOUN, _NEEDLESS_OBLIQUE, _OFTEN_SWAPPED = -6, -2, 1.5
_PULL = 3  # of each kind's bias towards the common one


class _Choices(NamedTuple):
    """A row for each typed word that has forms, and a column for each form."""

    gains: NDArray[np.float32]
    kinds: Rows
    is_meant: NDArray[np.bool_]
    rows: Rows  # of the typed words


def _choices(tagger: Tagger, words: Words, typed: Rows, meant: Rows) -> _Choices:
    indices, gains = tagger(typed, sentence_lengths(words.is_end[typed]))
    is_meant = (words.forms[typed[indices]] == meant[indices, None]) & np.isfinite(gains)
    return _Choices(gains, words.kinds[typed[indices]], is_meant, typed[indices])


def calibrate(
    tagger: Tagger,
    words: Words,
    rules: Agreement,
    clean: Rows,
    edits: Sequence[tuple[Rows, Rows]],
    flags_per_1000: float,
    seed: int,
) -> tuple[NDArray[np.float16], Scores]:
    """Return each form's bias. A form is suggested if its gain and its bias add up to over 0."""
    wrong = planted(words, clean, _SHARE_PLANTED, np.random.default_rng(seed))
    of_planted, of_clean = (_choices(tagger, words, typed, clean) for typed in (wrong, clean))
    sources = [(of_planted, 1)]
    if edits:
        typed, meant = map(np.concatenate, zip(*edits, strict=True))
        sources.append((_choices(tagger, words, typed, meant), _REAL_WEIGHT))
    biases = _fit(sources, words.kinds.max() + 1)[words.kinds] + _priors(words, rules)
    worst = np.sort((of_clean.gains + biases[of_clean.rows]).max(1))[::-1]
    biases -= worst[min(int(flags_per_1000 * len(clean) / 1000), len(worst) - 1)]
    odds, has_error = of_planted.gains + biases[of_planted.rows], of_planted.is_meant.any(1)
    is_mended = of_planted.is_meant[np.arange(len(odds)), odds.argmax(1)] & (odds.max(1) > 0)
    scores = {"dev_planted_grammar_mended": 100 * float(is_mended.sum() / max(1, has_error.sum()))}
    return (biases * (words.forms > 0)).astype(np.float16), scores


def _priors(words: Words, rules: Agreement) -> NDArray[np.float64]:
    """Planted errors are spread evenly over the words, but people's errors are not."""
    is_postposition = np.isin(words.stream[1:], words.encode(rules.postpositions.split()))
    before, counts = (
        np.bincount(words.stream[:-1], weights, len(words.words))
        for weights in (is_postposition & (words.stream[1:] > 0), None)
    )
    shares = before / np.maximum(counts, 1)
    typed, meant = shares[:, None], shares[words.forms]
    is_noun = np.maximum(typed, meant) > _SHARE_OF_A_NOUN
    is_gender = words.changes == CHANGES.index("gender")
    listed = words.encode([form.split(":")[0] for form in " ".join(rules.words).split()])
    is_swapped = np.isin(words.forms, np.setdiff1d(words.encode(rules.often_swapped.split()), 0))
    return np.asarray(
        _ANOTHER_NOUN * (is_noun & is_gender & ~np.isin(words.forms, listed))
        + _NEEDLESS_OBLIQUE * (is_noun & ~is_gender & (typed > meant))
        + _OFTEN_SWAPPED * (is_swapped & is_swapped[:, :1])
    )


def _fit(sources: Sequence[tuple[_Choices, int]], size: int) -> NDArray[np.float64]:
    gains, kinds, truths = (
        np.concatenate([one[field][np.isfinite(one.gains)] for one, _ in sources])
        for field in range(3)
    )
    kinds = kinds.astype(np.intp)
    weights = np.concatenate([np.full(np.isfinite(one.gains).sum(), w) for one, w in sources])

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        common, own = values[0], values[1:]
        odds = gains + common + own[kinds]
        slopes = weights * (special.expit(odds) - truths)
        total = weights @ (np.logaddexp(0, odds) - truths * odds) + _PULL * own @ own
        return total, np.append(slopes.sum(), np.bincount(kinds, slopes, size) + 2 * _PULL * own)

    found = optimize.minimize(loss, np.zeros(size + 1), jac=True, method="L-BFGS-B").x
    return np.asarray(found[0] + found[1:])
