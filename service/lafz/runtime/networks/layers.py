"""Dense layers that a kernel runs, always on the CPU."""

import numpy as np

from lafz.common.arrays import Floats
from lafz.kernels import kernel, struct

_LANES = 8
_apply = kernel("apply_layer")


class Layer:
    def __init__(self, weights: Floats, biases: Floats) -> None:
        self.inputs, self.outputs = weights.shape
        padding = 0, -self.outputs % _LANES
        self._padded = self.outputs + padding[1]
        self.struct = struct(
            "Layer",
            weights=np.pad(np.ascontiguousarray(weights, np.float32), [(0, 0), padding]),
            biases=np.pad(biases.reshape(self.outputs).astype(np.float32), padding),
            inputs=self.inputs,
            outputs=self.outputs,
            padded=self._padded,
        )

    def __call__(self, inputs: Floats) -> Floats:
        outputs = np.empty((len(inputs), self._padded), np.float32)
        _apply(self.struct, inputs.reshape(len(inputs), self.inputs), len(inputs), outputs)
        return outputs[:, : self.outputs]
