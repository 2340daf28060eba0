"""The languages that the detector can tell apart within one script."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from lafz.common.arrays import softmax
from lafz.common.slices import Steps
from lafz.kernels import kernel, packed, struct
from lafz.runtime.detection.identifier import Identifier
from lafz.runtime.detection.latin import LatinDetector, Values
from lafz.text.letter_stream import roman_key
from lafz.text.tokens import Keys

_STRETCHES_PER_SLICE = 32
_weigh, _among_neighbours = kernel("weigh_stretches"), kernel("among_neighbours")


class ScriptLanguages:
    def __init__(self, identifier: Identifier | None, latin: LatinDetector | None) -> None:
        # English and the romanised languages come to Lafz often, whichever of them it serves.
        self.always_expected = latin_languages = latin.languages if latin else []
        identified = identifier.languages if identifier else []
        self.languages = list(dict.fromkeys([*latin_languages, *identified]))
        columns = np.array(list(map(self.languages.index, identified)), np.int32)
        self.priors = np.ones(len(self.languages))
        if identifier:
            self.priors[:] = 0
            self.priors[columns] = softmax(identifier.log_priors)
        if latin_languages:
            self.priors[: len(latin_languages)] = self.priors[: len(latin_languages)].mean()
        self._struct = struct(
            "ScriptLanguages",
            identifier=identifier and identifier.struct,
            latin=latin and latin.struct,
            columns=columns,
            priors=self.priors,
            languages=len(self.languages),
        )

    def __call__(self, stretches: Sequence[Keys], priors: list[float]) -> Steps[list[list[float]]]:
        """Return each stretch's probability of each language."""
        sizes, rows = list(map(len, stretches)), np.empty((len(stretches), len(self.languages)))
        for first in range(0, len(sizes), _STRETCHES_PER_SLICE):
            if first:
                yield
            run = slice(first, first + _STRETCHES_PER_SLICE)
            words = unaccented = packed(chain.from_iterable(stretches[run]))
            if self.always_expected and not all(map(str.isascii, chain(*stretches[run]))):
                unaccented = packed(map(roman_key, chain(*stretches[run])))
            _weigh(self._struct, words, unaccented, sizes[run], len(sizes[run]), rows[run])
        return among_neighbours(rows, priors, stretches)


def among_neighbours(
    likelihoods: Values, priors: list[float], stretches: Sequence[Keys]
) -> list[list[float]]:
    count, languages = likelihoods.shape
    copies = [1]
    if count > 1:
        counts = Counter(words := list(map(frozenset, stretches)))
        copies = [counts[one] for one in words]
    sizes, scratch = list(map(len, stretches)), np.empty((2 * count + 1, languages))
    _among_neighbours(likelihoods, count, languages, priors, sizes, copies, scratch)
    probabilities: list[list[float]] = likelihoods.tolist()
    return probabilities
