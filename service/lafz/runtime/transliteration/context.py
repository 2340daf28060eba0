"""Let the neighbours of each word choose among its spellings."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from lafz.kernels import kernel, packed
from lafz.runtime.transliteration.spellers import MAX_SPELLINGS, Spellings
from lafz.runtime.words.ngrams import Ngrams

_weigh = kernel("weigh_spellings")


def in_context(line: Sequence[Spellings], ngrams: Ngrams, weight: float) -> list[list[float]]:
    """Return the probability of each token's spellings, given the others."""
    sizes = [len(spellings.keys) for spellings in line]
    keys = packed(chain.from_iterable([spellings.keys for spellings in line]))
    probabilities = np.array([one for spellings in line for one in spellings.probabilities])
    scratch = np.empty(len(line) * (MAX_SPELLINGS**3 + MAX_SPELLINGS**2))
    _weigh(ngrams.struct, ngrams.order, weight, keys, sizes, len(line), probabilities, scratch)
    revised = probabilities.tolist()
    return [revised[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
