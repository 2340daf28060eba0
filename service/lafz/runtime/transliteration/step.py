"""A transducer's step, as the kernel beside this runs it."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.small_networks import StepWeights
from lafz.common.arrays import Floats
from lafz.kernels import Struct, struct
from lafz.runtime.words.int8_rows import Int8Rows
from lafz.text.letter_stream import LABEL_HISTORY


def step_struct(weights: StepWeights) -> Struct:
    return struct(
        "StepNetwork",
        written=np.ascontiguousarray(weights.written, np.int8),
        written_scales=weights.written_scales.astype(np.float32),
        mixer=layer_struct(weights.mixer, weights.mixer_scales, weights.mixer_biases),
        last=layer_struct(weights.last, weights.last_scales, weights.last_biases),
        history=LABEL_HISTORY,
        bounds=np.cumsum([0, *np.count_nonzero(weights.choices, 1)], dtype=np.int32),
        choices=weights.choices.nonzero()[1].astype(np.int32),
    )


def layer_struct(steps: NDArray[np.int8], scales: Floats, biases: Floats) -> Struct:
    rows = Int8Rows(np.ascontiguousarray(steps.T, np.int8), scales.astype(np.float32))
    return struct("StepLayer", weights=rows.struct, biases=biases.astype(np.float32))
