"""Export the networks that the service runs in its own kernels, as files of weights."""

from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from lafz.bundles.small_networks import (
    EncoderWeights,
    RankerWeights,
    StepWeights,
    Weights,
    graph_in_place_of,
)
from lafz.common.arrays import Floats
from lafz_training.export.graphs import check_gap
from lafz_training.export.weights import quantise
from lafz_training.networks.ranker import Ranker
from lafz_training.networks.transducer import Transducer
from lafz_training.toolkit import KernelRanker


def export_ranker(model: Ranker, sample: Floats, path: Path) -> KernelRanker:
    """The scaling of the features becomes part of the weights that read them."""
    (first, first_biases), (second, second_biases) = (layer.get_weights() for layer in model.hidden)
    last, bias = model.last.get_weights()
    of_features, of_hidden = np.split(last[:, 0], [len(first)])
    shift = model.centre / model.spread
    direct = of_features / model.spread
    direct[0] += model.has_prior
    weights = RankerWeights(
        first / model.spread[:, None],
        first_biases - shift @ first,
        second,
        second_biases,
        of_hidden,
        direct,
        np.asarray(bias[0] - shift @ of_features),
    )
    ranker = KernelRanker(weights, np.arange(len(first)), len(first))
    check_gap(keras.ops.convert_to_numpy(model.logits(sample)), ranker(sample.copy()), path)
    _write(weights, path)
    return ranker


def export_encoder(model: Transducer, path: Path) -> None:
    steps, scales = zip(*(quantise(block.kernel) for block in model.blocks), strict=True)
    projection, (projection_scales,) = quantise(model.projection.kernel)
    weights = EncoderWeights(
        model.letters.embeddings.numpy(),
        np.stack([norm.scale.numpy() for norm in model.norms]),
        np.stack([norm.bias.numpy() for norm in model.norms]),
        np.stack(steps),
        np.hstack(scales)[0],
        np.hstack([block.bias.numpy() for block in model.blocks]),
        projection,
        projection_scales,
        model.projection.bias.numpy(),
    )
    _write(weights, path)


def export_step(model: Transducer, choices: NDArray[np.bool_], path: Path) -> None:
    tables = model.written.embeddings, model.mixer.kernel, model.last.kernel
    written, mixer, last = ((steps, scales[0]) for steps, scales in map(quantise, tables))
    mixer_biases, last_biases = model.mixer.bias.numpy(), model.last.bias.numpy()
    _write(StepWeights(*written, *mixer, mixer_biases, *last, last_biases, choices), path)


def _write(weights: Weights, path: Path) -> None:
    weights.write(path)
    # A refit begins with a copy of the old bundle, which may have this network as a graph.
    path.with_name(graph_in_place_of(path.name)).unlink(missing_ok=True)
