"""A transducer's encoder, as the kernel beside this runs it."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.small_networks import NORM_EPSILON, EncoderWeights
from lafz.common.arrays import Floats
from lafz.kernels import kernel, struct
from lafz.runtime.transliteration.step import layer_struct
from lafz.text.letter_stream import GAP

_encode = kernel("encode_stream")


class LetterEncoder:
    def __init__(self, weights: EncoderWeights) -> None:
        self._width, self._state_width = weights.projection.shape
        blocks = np.hstack(list(weights.blocks)), weights.block_scales, weights.block_biases
        projection = weights.projection, weights.projection_scales, weights.projection_biases
        self._struct = struct(
            "LetterEncoder",
            letters=weights.letters.astype(np.float32, "C"),
            first_sums=_first_sums(weights),
            norm_scales=weights.norm_scales.astype(np.float32, "C"),
            norm_biases=weights.norm_biases.astype(np.float32, "C"),
            blocks=layer_struct(*blocks),
            projection=layer_struct(*projection),
            width=self._width,
            block_count=len(weights.blocks),
            epsilon=NORM_EPSILON,
        )

    def __call__(self, letters: NDArray[np.int32]) -> Floats:
        """Return a state for each cell of a `LetterStream`. A gap's is zero."""
        scratch = np.zeros((2 * len(letters) + 2, self._width), np.float32)
        states = np.zeros((len(letters), self._state_width), np.float32)
        _encode(self._struct, letters, len(letters), scratch, states)
        return states


def _first_sums(weights: EncoderWeights) -> Floats:
    centred, width = (
        weights.letters - weights.letters.mean(1, keepdims=True),
        len(weights.projection),
    )
    spreads = np.sqrt(centred.var(1, keepdims=True) + NORM_EPSILON)
    normal = centred / spreads * weights.norm_scales[0] + weights.norm_biases[0]
    normal[GAP] = 0
    places = weights.blocks[0].reshape(3, width, -1) * weights.block_scales[: 2 * width]
    sums: Floats = np.einsum("li,pio->lpo", normal, places).astype(np.float32, "C")
    return sums
