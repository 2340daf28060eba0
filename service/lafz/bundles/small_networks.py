"""The weights of the networks that kernels run. Up to format 4, these networks were graphs."""

from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array
from lafz.common.arrays import Floats

NORM_EPSILON = 1e-3  # of an encoder's layer normalisation


def graph_in_place_of(weights_file: str) -> str:
    return weights_file.replace(".npz", ".onnx")


class RankerWeights(NamedTuple):
    """Two layers with tanh. The logit is a weighted sum of their result and of the features."""

    first: Floats  # a row for each feature
    first_biases: Floats
    second: Floats
    second_biases: Floats
    of_hidden: Floats
    of_features: Floats
    bias: Floats

    @classmethod
    def read(cls, file: BinaryIO, features: int) -> Self:
        with np.load(file) as stored:
            weights = cls(**stored)
        inner, outer = len(weights.first_biases), len(weights.second_biases)
        shapes = (features, inner), (inner,), (inner, outer), (outer,), (outer,), (features,), ()
        _check_shapes(weights, shapes)
        return weights

    def write(self, path: Path) -> None:
        np.savez(path, **self._asdict())


class EncoderWeights(NamedTuple):
    """A transducer's encoder. `blocks` and `projection` are int8, with a scale for each column."""

    letters: Floats
    norm_scales: Floats  # a row before each block, and one after the last
    norm_biases: Floats
    blocks: NDArray[np.int8]  # each reads three letters, and writes values and their gates
    block_scales: Floats  # of all the blocks, end to end
    block_biases: Floats
    projection: NDArray[np.int8]
    projection_scales: Floats
    projection_biases: Floats

    @classmethod
    def read(cls, file: BinaryIO, letters: int, state_width: int) -> Self:
        with np.load(file) as stored:
            weights = cls(**stored)
        count, width = max(1, len(weights.blocks)), len(weights.projection)
        norms, sums = [(count + 1, width)] * 2, [(count * 2 * width,)] * 2
        projection = (width, state_width), (state_width,), (state_width,)
        blocks = count, 3 * width, 2 * width
        _check_shapes(weights, ((letters, width), *norms, blocks, *sums, *projection))
        return weights

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **self._asdict())


class StepWeights(NamedTuple):
    """A transducer's step. Each matrix is int8, with a scale for each column."""

    written: NDArray[np.int8]  # a table for each earlier label, with a last row for a word's start
    written_scales: Floats
    mixer: NDArray[np.int8]
    mixer_scales: Floats
    mixer_biases: Floats
    last: NDArray[np.int8]
    last_scales: Floats
    last_biases: Floats
    choices: NDArray[np.bool_]  # for each letter, the labels that it may write

    @classmethod
    def read(cls, file: BinaryIO, letters: int, labels: int, history: int) -> Self:
        with np.load(file) as stored:
            weights = cls(**stored)
        width = len(weights.mixer)
        written = (history * (labels + 1), width), (width,)
        mixer, last = ((width, width), (width,), (width,)), ((width, labels), (labels,), (labels,))
        _check_shapes(weights, (*written, *mixer, *last, (letters, labels)))
        check_array("choices", np.count_nonzero(weights.choices, 1), (letters,), minimum=1)
        return weights

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **self._asdict())


Weights = RankerWeights | EncoderWeights | StepWeights


def _check_shapes(weights: Weights, shapes: tuple[tuple[int, ...], ...]) -> None:
    for (name, values), shape in zip(weights._asdict().items(), shapes, strict=True):
        check_array(name, values, shape)
