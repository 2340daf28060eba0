"""Let the neighbours of each word choose among its spellings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.runtime.transliteration.spellers import Spellings
from lafz.runtime.words.ngrams import Ngrams
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokens import UNKNOWN_ID

_WORTH_A_LOOK = 0.001  # a less likely spelling is not looked up in the n-grams


def in_context(
    line: Sequence[Spellings], vocabulary: Vocabulary, ngrams: Ngrams, weight: float
) -> NDArray[np.float64]:
    """Return the probability of each token's spellings, by forward-backward on trigrams."""
    width = max(len(spellings.keys) for spellings in line)
    probabilities = np.zeros((len(line) + 2, width))  # two rows of no token come first
    probabilities[:2, 0] = 1
    for row, spellings in zip(probabilities[2:], line, strict=True):
        row[: len(spellings.keys)] = spellings.probabilities
    is_read = probabilities > _WORTH_A_LOOK
    keys = [line[index].keys[i].split() for index, i in np.argwhere(is_read[2:]).tolist()]
    firsts, lasts = np.full((2, *probabilities.shape), UNKNOWN_ID)
    firsts[2:][is_read[2:]] = vocabulary.ids([words[0] for words in keys])
    lasts[2:][is_read[2:]] = vocabulary.ids([words[-1] for words in keys])

    read = is_read[:-2, :, None, None] & is_read[1:-1, None, :, None] & is_read[2:, None, None, :]
    index, a, b, c = read.nonzero()
    triples = np.column_stack([lasts[index, a], lasts[index + 1, b], firsts[index + 2, c]])
    steps = np.ones(read.shape)
    steps[read] = np.exp(weight * ngrams.lifts(triples[:, -ngrams.order :]))
    steps *= probabilities[2:, None, None, :]

    pairs, reached = np.outer(probabilities[0], probabilities[1]), []
    for step in steps:
        pairs = np.einsum("ab,abc->bc", pairs, step)
        pairs /= pairs.sum()
        reached.append(pairs)
    rest = np.ones((width, width))
    for step, pairs in zip(steps[::-1], reached[::-1], strict=True):
        pairs *= rest
        rest = np.einsum("abc,bc->ab", step, rest)
        rest /= rest.max()
    totals = np.sum(reached, axis=1)
    return np.asarray(totals / totals.sum(1, keepdims=True))
