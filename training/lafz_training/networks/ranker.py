"""A ranker: one candidate's features in, its logit out."""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz.common.arrays import Floats
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import SelfScoringModel

_HIDDEN_SIZES = (48, 24)
_EXCLUDED = -1e4


class Ranker(SelfScoringModel):
    def __init__(self, sample: Floats, has_prior: bool = False) -> None:
        """`sample` holds rows of features, from which their scales are taken."""
        super().__init__(name="ranker")
        self.has_prior = has_prior
        self.centre, self.spread = sample.mean(0), sample.std(0) + np.float32(1e-3)
        self.hidden = [
            keras.layers.Dense(size, "tanh", name=f"hidden{i}")
            for i, size in enumerate(_HIDDEN_SIZES)
        ]
        self.last = keras.layers.Dense(1, kernel_initializer="zeros", name="last")
        self.logits(sample[:1])
        self.built = True

    def logits(self, features: Tensor) -> Tensor:
        inputs = hidden = (ops.convert_to_tensor(features) - self.centre) / self.spread
        for layer in self.hidden:
            hidden = layer(hidden)
        # The direct path can add log probabilities, as a noisy-channel model does.
        logits = ops.squeeze(self.last(ops.concatenate([inputs, hidden], -1)), -1)
        return logits + features[..., 0] if self.has_prior else logits

    def call(self, batch: dict[str, Any]) -> Tensor:
        logits = ops.where(batch["present"], self.logits(batch["features"]), _EXCLUDED)
        losses = ops.sparse_categorical_crossentropy(batch["truths"], logits, from_logits=True)
        return ops.mean(losses)
