"""The convolution that the Vocabulary Learner and the Terminal Coordinator are built from."""

from typing import Any, Literal

import keras
from keras import ops

Tensor = Any  # of whichever back end is in use
Activation = Literal["relu", "gate"] | None


class Convolution(keras.layers.Layer):
    """A length-preserving 1D convolution with its batch norm and activation."""

    def __init__(
        self,
        filters: int,
        size: int,
        *,
        name: str,
        causal: bool = False,
        batch_norm: bool = False,
        activation: Activation = None,
    ) -> None:
        super().__init__(name=name)
        self.supports_masking = True
        self.filters, self.size = filters, size
        self.left_padding = size - 1 if causal else (size - 1) // 2
        self.activation = activation
        self.norm = keras.layers.BatchNormalization(name="norm") if batch_norm else None

    def build(self, input_shape: tuple[int | None, int | None, int]) -> None:
        # The kernel is stored as a matrix, because Keras's Muon optimiser updates only matrices.
        self.kernel = self.add_weight((self.size * input_shape[-1], self.filters), name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")
        if self.norm is not None:
            self.norm.build((None, None, self.filters))

    def call(self, inputs: Tensor, present: Tensor = None, training: bool = False) -> Tensor:
        """`present` marks the positions that count towards the batch norm's statistics."""
        if self.size > 1:
            right_padding = self.size - 1 - self.left_padding
            inputs = ops.pad(inputs, [[0, 0], [self.left_padding, right_padding], [0, 0]])
        outputs = self._convolve(inputs, training) + self.bias
        if self.norm is not None:
            outputs = self.norm(outputs, mask=present, training=training)
        return self._activate(outputs)

    def unpadded(self, inputs: Tensor) -> Tensor:
        """Convolve with no padding, which gives `size - 1` fewer outputs.

        A single output has no time axis, since a product of two matrices exports to fewer nodes.
        """
        if len(inputs.shape) == 3 and inputs.shape[1] == self.size:
            inputs = ops.reshape(inputs, (-1, self.kernel.shape[0]))
        is_lone = len(inputs.shape) == 2
        sums = (
            ops.matmul(inputs, self.kernel) if is_lone else self._convolve(inputs, training=False)
        )
        outputs = sums + self.bias
        if self.norm is not None:
            outputs = self.norm(outputs[:, None])[:, 0] if is_lone else self.norm(outputs)
        return self._activate(outputs)

    def _activate(self, outputs: Tensor) -> Tensor:
        if self.activation == "gate":
            values, gates = ops.split(outputs, 2, axis=-1)
            return values * ops.relu(gates)
        return ops.relu(outputs) if self.activation == "relu" else outputs

    def _convolve(self, padded: Tensor, training: bool) -> Tensor:
        if training:
            return ops.conv(padded, ops.reshape(self.kernel, (self.size, -1, self.filters)))
        # The same sums as one product, which ONNX Runtime runs twice as fast on short words.
        shifted = [padded[:, i : i + 1 - self.size or None] for i in range(self.size)]
        return ops.matmul(ops.concatenate(shifted, -1), self.kernel)
